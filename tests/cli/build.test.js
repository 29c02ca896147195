// `assay build`: entries as people keep and save them, links, and what an error leaves behind.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { Project, entry, programs, scratch } from "../support/project.js";

const page = (project, slug) => project.read(`site/preview/${slug}/index.html`);

test("an entry saved with a byte-order mark, CRLF and loose keys gives the page of the clean file", () => {
  const clean = entry(
    { title: "A", seen_in: "[{title: B, url: 'https://example.org/'}]", written_by: "W", written_on: "2026-03-01" },
    "One\ntwo.\n\n```cuda\nint a;\n```",
  );
  const project = new Project({ "entries/a.md": clean });
  project.ok("build");
  const expected = project.snapshot("site/preview");
  const variants = [
    `\uFEFF${clean.replaceAll("\n", "\r\n")}`,
    `\uFEFF\r\n\r\n${clean}`,
    clean.replaceAll("---", "---  "),
    clean.replace("title", "Title").replace("seen_in", "Seen-In").replace("written_by", "written-by"),
    clean.replace("2026-03-01", "1 March 2026"),
    clean.replace("2026-03-01", "2026/03/01"),
    clean.trimEnd(),
  ];
  for (const variant of variants) {
    project.write("entries/a.md", variant);
    assert.equal(project.ok("build").stderr, "");
    assert.deepEqual(project.snapshot("site/preview"), expected);
  }
});

test("names that differ in more than case get an address each; the others are an error naming both", () => {
  const project = new Project({
    "entries/Bank conflict.md": entry({ title: "Spaced" }),
    "entries/bank-conflict.md": entry({ title: "Hyphened" }, "[other](Bank%20conflict.md)"),
  });
  project.ok("build");
  assert.match(page(project, "Bank conflict"), /<h1[^>]*>Spaced/);
  assert.match(page(project, "bank-conflict"), /href="\.\.\/Bank%20conflict\/index\.html"/);
  project.write("entries/Bank-Conflict.md", entry({ title: "Capital" }));
  const { status, stderr } = project.run("build");
  assert.equal(status, 1);
  assert.match(stderr, /entries\/bank-conflict\.md: error: .*entries\/Bank-Conflict\.md/);
});

test("an existing Markdown glossary builds as it is", () => {
  const project = new Project({
    "entries/readme.md": entry({ title: "README" }, "Start with [hardware](/hardware)."),
    "entries/hardware.md": entry({ title: "Hardware" }, "See [cores](/hardware/chip/core)."),
    "entries/hardware/README.md": "# Notes for contributors\n",
    "entries/hardware/chip/core.md": entry(
      { title: "What is a core?" },
      "![A *long* caption, after [the guide](https://example.org/g) and [the README](/readme).](themed://core.svg)\n\n" +
        "![The die](../die.svg) [up](/hardware/chip/)",
    ),
    "entries/hardware/die.svg": "<svg xmlns='http://www.w3.org/2000/svg'/>",
    "entries/hardware/unused.png": "unused",
    "entries/terms.json": "{}",
  });
  const { stderr } = project.ok("build");
  assert.equal(stderr.match(/warning/g).length, 1);
  assert.match(stderr, /core\.md:5:\d+: warning: .*themed:\/\/core\.svg/);
  const core = page(project, "hardware/chip/core");
  assert.match(core, /A <em>long<\/em> caption, after <a [^>]*href="https:\/\/example\.org\/g"/);
  assert.match(core, /href="\.\.\/\.\.\/\.\.\/readme\/index\.html"/);
  assert.match(core, /src="\.\.\/\.\.\/die\.svg"/);
  assert.doesNotMatch(core, /(src|href)="themed/);
  assert.match(page(project, "hardware"), /href="chip\/core\/index\.html"/);
  assert.deepEqual(
    project.list("site/preview/hardware"),
    ["chip/core/index.html", "chip/index.html", "die.svg", "index.html"],
  );
});

test("a broken link keeps its words, warns on every build, and fails under --strict", () => {
  const project = new Project({
    "entries/a.md": entry({ title: "A" }, "[gone](nowhere.md) [odd](b.md#absent) [fine](b.md#here)"),
    "entries/b.md": entry({ title: "B" }, "## Here"),
  });
  const first = project.ok("build").stderr;
  assert.match(first, /a\.md:5:8: warning: .*nowhere\.md/);
  assert.match(first, /a\.md:5:26: warning: .*b\.md#absent/);
  assert.equal(project.ok("build").stderr, first);
  assert.doesNotMatch(page(project, "a"), /href="[^"]*(nowhere|absent)/);
  assert.match(page(project, "a"), /gone.*odd.*href="\.\.\/b\/index\.html#here"/s);
  const strict = project.run("build", "--strict");
  assert.equal(strict.status, 1);
  assert.match(strict.stderr, /a\.md:5:8: error: /);
});

test("one run reports every entry's errors, and the last good site stays", () => {
  const project = new Project({ "entries/a.md": entry({ title: "A" }), "entries/b.md": entry({ title: "B" }) });
  project.ok("build");
  const before = project.snapshot("site/preview");
  project.write({
    "entries/a.md": entry({ title: "A" }, '[fast](claim:"t.a.ms < 1")\n\n`{lua} nothing.here`'),
    "entries/b.md": entry({ title: "B, edited" }),
    "entries/c.md": entry({ title: "C", written_on: "01/03/2026" }),
  });
  const { status, stderr } = project.run("build");
  assert.equal(status, 1);
  for (const place of [/a\.md:5:\d+: error/, /a\.md:7:\d+: error/, /c\.md:3:\d+: error: .*ambiguous/]) {
    assert.match(stderr, place);
  }
  assert.deepEqual(project.snapshot("site/preview"), before);
});

test("pages are the same bytes on one thread and on eight, with no data race", () => {
  const body = (i) => `~~struck ${i}~~ www.example.org/${i} and https://example.org/${i}, $x_${i}$.\n\n`.repeat(20);
  const files = Array.from({ length: 80 }, (_, i) => [
    `entries/s${i % 3}/e${i}.md`,
    entry({ title: `E${i}` }, `${body(i)}[next](/s${(i + 1) % 3}/e${i + 1}) \`{lua} ${i} * 1000\``),
  ]);
  const build = (jobs, program) => {
    const project = new Project(Object.fromEntries(files));
    project.ok("build", "-j", jobs, { program });
    return project.snapshot("site/preview");
  };
  const alone = build("1", programs.plain);
  assert.equal(alone["s1/e7/index.html"].match(/<del>struck 7<\/del> <a [^>]*href="http:\/\/www/g).length, 20);
  assert.deepEqual(build("8", programs.plain), alone);
  assert.deepEqual(build("8", programs.thread), alone);
});

test("several bursts of pages are all written, by whichever thread", () => {
  const words = (page) => Array.from({ length: 5000 }, (_, i) => `w${page}x${i}`).join(" ");
  const files = Array.from({ length: 60 }, (_, i) => [`entries/s${i % 3}/deep/e${i}.md`, entry({ title: `E${i}` }, words(i))]);
  const project = new Project(Object.fromEntries(files));
  project.ok("build", "-j", "8", { program: programs.thread });
  for (let i = 0; i < files.length; i++) assert.ok(project.read(`site/preview/s${i % 3}/deep/e${i}/index.html`).includes(words(i)));
});

test("no entry, image or output leaves the project through a link", () => {
  const outside = scratch();
  fs.writeFileSync(`${outside}/secret.md`, entry({ title: "Secret" }));
  fs.writeFileSync(`${outside}/secret.png`, "secret");
  const project = new Project({ "entries/a.md": entry({ title: "A" }, "![x](out.png) ![y](out/secret.png)") });
  fs.symlinkSync(`${outside}/secret.png`, project.path("entries/out.png"));
  fs.symlinkSync(outside, project.path("entries/out"));
  assert.equal(project.ok("build").stderr.match(/leads outside the project/g).length, 2);
  assert.deepEqual(project.list("site/preview").filter((file) => file.endsWith(".png")), []);

  fs.symlinkSync(`${outside}/secret.md`, project.path("entries/b.md"));
  assert.match(project.run("build").stderr, /entries\/b\.md: error: .*leads outside the project/);
  project.remove("entries/b.md");

  project.write("entries/c.md", entry({ title: "C" }, "```measure t\nsource: k.cu\nrows: {a: k}\ncolumns: [regs]\n```"));
  project.write({ "kernels/k.cu": "", "entries/_records/c/.keep": "" });
  fs.symlinkSync(`${outside}/secret.md`, project.path("entries/_records/c/t.static.json"));
  assert.match(project.ok("build", "--frozen").stderr, /t\.static\.json: warning: .*leads outside the project/);
  project.remove("entries/c.md");

  for (const folder of ["site/preview", "site/.cache", "site"]) {
    project.remove(folder);
    fs.symlinkSync(outside, project.path(folder));
    assert.match(project.run("build").stderr, /error: .*leads outside the project/);
    assert.deepEqual(fs.readdirSync(outside), ["secret.md", "secret.png"]);
    project.remove(folder);
  }
});

test("a slip in the gate's settings is an error, never a default", () => {
  const project = new Project({ "entries/a.md": entry({ title: "A" }) });
  const cases = {
    "review: {requireseal: true}": /unknown key `requireseal`\n.*require_seal/,
    "review:\nrequire_seal: true": /site\.yaml:2:1: error: .*belongs under `review:`/,
    "reveiw: {require_seal: true}": /unknown key `reveiw`\n.*`review`/,
    "source.unchecked: block": /unknown key `source.unchecked`\n.*`sources`/,
    "review_require_seal: true": /did you mean `review.require_seal`/,
    "review: {every: often}": /not a length of time/,
    "sources.unchecked: stop": /`warn` or `block`/,
    "url: example.org": /whole address/,
  };
  for (const [settings, message] of Object.entries(cases)) {
    project.write("site/site.yaml", settings);
    const { status, stderr } = project.run("build");
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test("settings and entries that are not read where they lie draw a warning", () => {
  const project = new Project({
    "entries/a.md": entry({ title: "A" }),
    "more/b.md": entry({ title: "B" }),
    "site.yaml": "title: Terms",
  });
  fs.symlinkSync("../more", project.path("entries/more"));
  const { stderr } = project.ok("build");
  assert.match(stderr, /^site\.yaml: warning: this file is not read/m);
  assert.match(stderr, /^entries\/more: warning: this is a link to a folder/m);
});

test("links find a heading by its words, and an entry whose name macOS has decomposed", () => {
  const project = new Project({
    "entries/a.md": entry({ title: "A", related: "[\u00e9/caf\u00e9]" }, "[b](\u00e9/caf\u00e9.md#The%20Cost)"),
    "entries/e\u0301/cafe\u0301.md": entry({ title: "B" }, "## The cost\n\n![die](die.png)"),
    "entries/e\u0301/die.png": "png",
  });
  project.ok("build", "--strict");
  assert.match(page(project, "a"), /href="\.\.\/%C3%A9\/caf%C3%A9\/index\.html#the-cost"/);
});

test("a file with no extension can be linked, also once it appears", () => {
  const project = new Project({ "entries/a.md": entry({ title: "A" }, "[how](Makefile)") });
  assert.match(project.ok("build").stderr, /leads to no entry, section or file/);
  project.write("entries/Makefile", "all:");
  project.ok("build", "--strict");
  assert.equal(project.read("site/preview/Makefile"), "all:");
});

test("a link that lacks its scheme, or starts with the site's path, is told so", () => {
  const project = new Project({ "entries/a.md": entry({ title: "A" }, "[x](example.org/a) [y](/terms/a)") });
  const { stderr } = project.ok("build");
  assert.match(stderr, /`example\.org\/a` .*\n.*with https:/);
  assert.match(stderr, /`\/terms\/a` .*\n.*did you mean `\/a`.*under \/terms\/, end `url`/);
});

test("broken links on many threads are each told of the entry with that name in another section", () => {
  const files = {};
  for (let i = 0; i < 40; i++) files[`entries/right/term-${i}.md`] = entry({ title: `T${i}` }, `[x](/elsewhere/term-${i}/)`);
  const { stderr } = new Project(files).ok("build", "-j", "4");
  for (let i = 0; i < 40; i++) assert.match(stderr, new RegExp(`elsewhere/term-${i}/.*\\n.*did you mean \`/right/term-${i}\``));
});

test("an entry named like a file of the site is explained", () => {
  const project = new Project({ "entries/index.html.md": entry({ title: "A" }) });
  assert.match(project.run("build").stderr, /index\.html: error: .*\n.*rename the entry/);
});

test("a folder that is no project, and a name that is no entry, are explained", () => {
  assert.match(new Project().run("build").stderr, /not an Assay project.*\n.*assay init/);
  const project = new Project({ "entries/part/warp.md": entry({ title: "A" }) });
  assert.match(project.run("build", "warp").stderr, /no entry `warp`\n.*did you mean `part\/warp`/);
  for (const name of ["part/warp", "entries/part/warp.md", project.path("entries/part/warp.md"), "part"]) {
    project.ok("build", name);
  }
});

test("a broken link gets the slug that was meant, in a large site too", () => {
  const files = Array.from({ length: 400 }, (_, i) => [`entries/part/term-${i}.md`, entry({ title: `T${i}` })]);
  const links = "[typo](/part/term-271x) [moved](/old/term-33) [unlike](/nothing/of/the/kind)";
  const project = new Project({ ...Object.fromEntries(files), "entries/a.md": entry({ title: "A" }, links) });
  const hints = project.ok("build").stderr.match(/^ {2}.*/gm);
  assert.deepEqual(hints.map((hint) => hint.match(/`(.*)`/)?.[1]), ["/part/term-271", "/part/term-33", undefined]);
});
