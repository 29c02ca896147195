// "Where you meet this" quotes the sentence that holds each link to an entry.
import assert from "node:assert/strict";
import test from "node:test";
import { fakeMeasure } from "../support/fake.js";
import { Project, entry, signed } from "../support/project.js";
import { KERNELS, table } from "../support/review.js";

const WARP = { "entries/warp.md": entry({ title: "Warp", ...signed() }) };
const section = (project, site = "preview") => project.read(`site/${site}/warp/index.html`).match(/Where you meet this.*?<\/section>/s)[0];
const sentences = (project, site) => [...section(project, site).matchAll(/<dd>(.*?)<\/dd>/gs)].map((match) => match[1]);

test("a back-link comes with its sentence, and with no more", () => {
  const link = "[warps](warp.md)";
  const long = "word ".repeat(80);
  const cases = [
    [`One. Two ${link} run! Three.`, "Two <b>warps</b> run!"],
    [`*It is so.* **Many ${link} use \`a. <b>\`**, e.g. 3.5 of $n$.[^1] No.\n\n[^1]: x`,
      'Many <b>warps</b> use <code>a. &lt;b&gt;</code>, e.g. 3.5 of <span class="math">n</span>.'],
    [`He said "stop." (Then ${link} & [others](/) did.) Not this.`, "(Then <b>warps</b> &amp; others did.)"],
    [`- First item\n- Of ${link} here\n- Last item`, "Of <b>warps</b> here"],
    [`| a | b |\n|---|---|\n| no | all ${link} |`, "all <b>warps</b>"],
    [`- ${link}\n\nThen ${link} again. And ${link} more.`, "Then <b>warps</b> again."],
    [`> [!NOTE]\n> Mind the ${link}`, "Mind the <b>warps</b>"],
    [`Some \`{lua} 2 * 16\` ${link} [are](claim: "1 < 2") here.`, "Some 32 <b>warps</b> are here."],
    [`One. *Two*. Take e.g. \`a. b\` or fig. 3 for ${link}. Four. Five.`, "Take e.g. <code>a. b</code> or fig. 3 for <b>warps</b>."],
    [`[Other](/) one. Two. Is it so? Yes, ${link} are.`, "Yes, <b>warps</b> are."],
    [`前の文。これは${link}です。次の文。`, "これは<b>warps</b>です。"],
    [`${long}${link} ${long}`, `…${"word ".repeat(39)}<b>warps</b>${" word".repeat(39)}…`],
  ];
  const project = new Project(WARP);
  for (const [i, [body]] of cases.entries()) project.write(`entries/e${i}.md`, entry({ title: `E${10 + i}` }, body));
  project.ok("build", "--frozen");
  assert.deepEqual(sentences(project), cases.map((one) => one[1]));
});

test("sections are left out and bare mentions come last, while `backlinks` has them all", () => {
  const project = new Project({
    ...WARP,
    "entries/a.md": entry({ title: "Related", related: "[warp]" }),
    "entries/part.md": entry({ title: "Part" }, "All about [warps](warp.md)."),
    "entries/part/z.md": entry({ title: "Summary", summary: "Of [warps](../warp.md).", related: "[warp]" }),
  });
  project.ok("build", "--frozen");
  assert.match(section(project).replace(/<[^>]*>/g, " ").replace(/\s+/g, " "), /^Where you meet this Summary Of warps \. Related $/);
  project.write("templates/entry.html", "<% for _, card in ipairs((...).backlinks) do %><%= card.slug %>,<% end %>");
  project.ok("build", "--frozen");
  assert.equal(project.read("site/preview/warp/index.html").trim(), "part,a,part/z,");
});

test("a rebuild follows the sentence and the record that it reads", () => {
  const project = new Project({
    ...WARP,
    ...KERNELS,
    "entries/a.md": entry({ title: "A" }, `Two [warps](warp.md) use \`{lua} t.a.regs\` registers.\n\n${table()}`),
  });
  const rebuilt = () => (project.ok("build", "--frozen"), sentences(project)[0]);
  assert.match(rebuilt(), /use not measured registers/);
  fakeMeasure(project);
  assert.match(rebuilt(), /use 32 registers/);
  project.edit("entries/a.md", "Two", "Three");
  assert.match(rebuilt(), /^Three/);
  project.edit("kernels/k.h", "5", "6");
  assert.match(rebuilt(), /use 32 <b>\(stale\)<\/b> registers/);
});

// Each shape lists, for every entry, the entries that it links to in a sentence with a value.
const shapes = {
  "a cycle": [[1], [2], [0, 3], []],
  "a long chain": Array.from({ length: 40 }, (_, i) => (i ? [i - 1] : [])),
  "a diamond": [[], [0], [0], [1, 2]],
  "a link to itself": [[0, 1], []],
};

for (const [name, links] of Object.entries(shapes)) {
  test(`every quoted sentence has its value in ${name}`, () => {
    const project = new Project();
    for (const [i, targets] of links.entries()) {
      const withValues = targets.map((to) => `The [link](e${to}.md) has \`{lua} ${i} * 10 + 1\`.`);
      const plain = i + 1 < links.length && !targets.includes(i + 1) ? `A plain [link](e${i + 1}.md).` : "";
      project.write(`entries/e${i}.md`, entry({ title: `E${10 + i}` }, `${withValues.join(" ")} ${plain}`));
    }
    for (const jobs of ["1", "4"]) {
      project.remove("site/.cache");
      project.ok("build", "--frozen", "--jobs", jobs);
      for (const to of links.keys()) {
        const quoted = project.read(`site/preview/e${to}/index.html`).match(/(?<=<dd>The <b>link<\/b> has ).*?(?=\.<\/dd>)/g) ?? [];
        const expected = [...links.keys()].filter((from) => from !== to && links[from].includes(to));
        assert.deepEqual(quoted, expected.map((from) => `${from * 10 + 1}`));
      }
    }
  });
}

test("an entry whose column reads the page that quotes it still gives its values", () => {
  const reading = table().replace("[regs, ms]", `[regs, {name: extra, value: "entry('warp').t.a.regs + 1"}]`);
  const project = new Project({
    ...KERNELS,
    "entries/warp.md": entry({ title: "Warp" }, table()),
    "entries/a.md": entry({ title: "A" }, `Two [warps](warp.md) use \`{lua} t.a.extra\` [registers](claim: "t.a.extra < 9").\n\n${reading}`),
  });
  fakeMeasure(project);
  project.ok("build", "--frozen");
  assert.deepEqual(sentences(project), ["Two <b>warps</b> use 33 registers <b>(false)</b>."]);
});

test("no sentence of an unpublished entry is published", () => {
  const project = new Project({
    ...WARP,
    "entries/a.md": entry({ title: "A", ...signed() }, "Signed [warps](warp.md)."),
    "entries/b.md": entry({ title: "B" }, "Secret [warps](warp.md)."),
    "entries/c.md": entry({ title: "C", draft: true, ...signed() }, "Secret [warps](warp.md)."),
  });
  project.ok("build", "--frozen");
  assert.equal(sentences(project).length, 3);
  project.ok("publish", "--signed-only");
  assert.deepEqual(sentences(project, "public"), ["Signed <b>warps</b>."]);
  assert.doesNotMatch(Object.values(project.snapshot("site/public")).join(), /secret/i);
});

test("a stray < in raw HTML does not cost a later block its sentence", () => {
  const body = "<div>\nif a < b\n\n## See the [warps](warp.md) page\n\nAnd [this](a.md) too.";
  const project = new Project({ ...WARP, "site/site.yaml": "raw_html: true", "entries/a.md": entry({ title: "A" }, body) });
  project.ok("build", "--frozen");
  assert.deepEqual(sentences(project), ["See the <b>warps</b> page"]);
});

test("raw HTML leaves no tag or comment in a sentence", () => {
  const body = 'One <a href="warp.md" title="x">raw</a> <i>and</i> [warps](warp.md) here.';
  const project = new Project({ ...WARP, "site/site.yaml": "raw_html: true", "entries/a.md": entry({ title: "A" }, body) });
  project.ok("build", "--frozen");
  assert.deepEqual(sentences(project), ["One raw and <b>warps</b> here."]);
});
