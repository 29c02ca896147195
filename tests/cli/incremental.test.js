// After any sequence of changes, a build with the cache gives the bytes and the messages of a build without it.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { fakeMeasure } from "../support/fake.js";
import { Project, entry, programs, signed } from "../support/project.js";
import { seeded } from "../support/random.js";

const SLUGS = ["a", "b", "c", "s", "s/d", "s/e", "s/t", "s/t/f", "u/g", ...[..."hijklmnopq"].map((name) => `u/${name}`)];
const SOURCE = '#include "k.h"\n#if __has_include("optional.h")\n#include "optional.h"\n#endif\n';
const TABLE = (n) =>
  "```measure t\nsource: k.cu\n" +
  `buffers: {out: "f32[${n}]"}\nlaunch: {threads: 32, block: 32}\nrows: {r: k(out)}\ncolumns: [regs, ms]\n` +
  "```";

// A file newer than a tick of the file system's clock is never trusted, which would leave the cache untested.
const settle = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);

class Author {
  constructor(seed) {
    this.random = seeded(seed);
    this.project = new Project({ "kernels/k.cu": SOURCE, "kernels/k.h": "// 0\n" });
    // One entry is always there, so that others can read its table.
    this.project.write("entries/z.md", entry({ title: "Z" }, TABLE(7)));
    this.changes.relay();
    this.changes.excerpt();
    for (const slug of SLUGS) if (this.chance(0.7)) this.write(slug);
  }

  chance = (probability) => this.random() < probability;
  pick = (items) => items[Math.floor(this.random() * items.length)];
  word = () => this.pick(["warp", "bank", "lane", "tile", "pipe"]);
  existing = () => this.pick(SLUGS.filter((slug) => this.project.exists(`entries/${slug}.md`))) ?? "a";

  write(slug) {
    const maybe = (probability, text) => (this.chance(probability) ? text : "");
    const table = this.chance(0.25);
    const front = {
      title: `What is ${this.word()}?`,
      summary: `It is ${this.word()}. ${maybe(0.5 * table, "It takes `{lua} t.r.ms` ms.")}`,
      related: `[${maybe(0.5, this.pick(SLUGS))}]`,
      aliases: `[${maybe(0.3, this.word())}]`,
      sources: "[{title: Source, url: 'https://example.org/'}]",
      order: maybe(0.3, this.pick([1, 2])),
      draft: this.chance(0.1),
      ...(this.chance(0.5) && signed()),
    };
    const body = [
      `## ${this.word()}`,
      `See [this](/${this.pick(SLUGS)}/) and [that](/${this.pick(SLUGS)}${maybe(0.5, `#${this.word()}`)}).`,
      maybe(0.2, "![A picture](/p.svg)"),
      maybe(0.1, "Elsewhere `{lua} entry('z').t.r.ms` ms."),
      maybe(0.1, "Further on `{lua} entry('y').t.r.far` ms, says [y](/y)."),
      maybe(0.2, "![A photo](/p.png)"),
      maybe(0.15, "```cuda file=quoted.cu name=quoted\n```"),
      table ? `${TABLE(this.pick([32, 64]))}\n\n[Quick](claim: "t.r.ms < 0.02").` : "",
    ];
    this.project.write(`entries/${slug}.md`, entry(front, body.join("\n\n")));
  }

  toggle(file, content) {
    if (this.chance(0.3)) this.project.remove(file);
    else this.project.write(file, content);
  }

  changes = {
    write: () => this.write(this.pick(SLUGS)),
    rewrite: () => this.write(this.existing()),
    append: () => fs.appendFileSync(this.project.path(`entries/${this.existing()}.md`), `\n${this.word()}\n`),
    rename: () => this.project.rename(`entries/${this.existing()}.md`, `entries/${this.pick(SLUGS)}.md`),
    delete: () => this.project.remove(`entries/${this.existing()}.md`),
    measure: () => fakeMeasure(this.project, "--ms", this.pick(["0.01", "0.03"]), "--device", this.pick(["Fake A", "Fake B"])),
    unmeasure: () => this.project.remove(`entries/_records/${this.pick([...SLUGS, "z"])}`),
    lend: () => this.project.write("entries/z.md", entry({ title: "Z" }, TABLE(this.pick([7, 8])))),
    relay: () => {
      const reading = TABLE(9).replace("ms]", `{name: far, value: "entry('z').t.r.ms"}]`);
      this.project.write("entries/y.md", entry({ title: "Y", draft: this.chance(0.3), ...signed() }, reading));
    },
    approve: () => this.project.write("entries/z.md", entry({ title: "Z", ...signed() }, TABLE(7))),
    excerpt: () => this.project.write("kernels/quoted.cu", `__global__ void quoted() { /* ${this.word()} */ }\n`),
    optional: () => this.toggle("kernels/optional.h", "// Included if it is there.\n"),
    photo: () => this.toggle("entries/p.png", `\0${this.word()}`),
    keepGoing: () => {
      const file = `entries/${this.pick([this.existing(), "y", "z"])}.md`;
      if (!this.project.exists(file)) return;
      const text = this.project.read(file);
      this.project.write(file, this.pick(["no front matter", `${text}\n\`{lua} nothing.here\`\n`]));
      settle();
      assert.equal(this.project.run("build", "--frozen", "--keep-going").status, 1);
      this.project.write(file, text);
    },
    header: () => this.project.write("kernels/k.h", `// ${this.pick([0, 1])}\n`),
    image: () => this.toggle("entries/p.svg", `<svg><!-- ${this.word()} --></svg>`),
    template: () => this.toggle("templates/parts/footer.html", `<footer>${this.word()}</footer>`),
    style: () => this.toggle("templates/assets/extra.css", `.${this.word()} {}`),
    settings: () => this.toggle("site/site.yaml", `title: ${this.word()}\nmachine: ${this.pick(["fake-a", "fake-b"])}`),
    seal: () => this.project.run("sign", this.existing(), "--as", "reviewer", "--name", "Reviewer Three", { program: programs.plain }),
    vandalise: () => this.project.remove(`site/preview/${this.pick([...SLUGS, "assay", "p.svg"])}`),
    fail: () => {
      this.project.write("entries/broken.md", "no front matter");
      assert.equal(this.project.run("build", "--frozen", { program: programs.plain }).status, 1);
      this.project.remove("entries/broken.md");
    },
  };
}

function buildAfresh(project) {
  const clean = new Project();
  const wanted = (file) => !/site\/(preview|\.cache)$/.test(file);
  fs.cpSync(project.dir, clean.dir, { recursive: true, filter: wanted });
  return { stderr: clean.ok("build", "--frozen", { program: programs.plain }).stderr, files: clean.snapshot("site/preview") };
}

for (const seed of process.env.SEEDS?.split(" ") ?? [1, 2, 3]) {
  test(`an incremental build equals a clean one (seed ${seed})`, () => {
    const author = new Author(Number(seed));
    const history = [];
    for (let step = 0; step < 40; step++) {
      do {
        history.push(author.pick(Object.keys(author.changes)));
        author.changes[history.at(-1)]();
      } while (author.chance(0.3));
      settle();
      const { stderr } = author.project.ok("build", "--frozen", "-j", author.pick(["1", "4"]));
      const files = author.project.snapshot("site/preview");
      const clean = buildAfresh(author.project);
      assert.deepEqual(Object.keys(files), Object.keys(clean.files), history.join(" "));
      for (const file of Object.keys(files)) assert.ok(files[file] === clean.files[file], `${file}: ${history.join(" ")}`);
      assert.equal(stderr, clean.stderr, history.join(" "));
    }
  });
}

function chain(count) {
  const link = (i) => `[next](/part/e${(i + 1) % count}) [first](/part/e0)`;
  const files = Array.from({ length: count }, (_, i) => [`entries/part/e${i}.md`, entry({ title: `E${i}` }, link(i))]);
  const project = new Project(Object.fromEntries(files));
  settle();
  project.ok("build");
  return project;
}

test("an edit rewrites only the files that it changes", () => {
  const project = chain(30);
  const inodes = () => project.list("site/preview").map((file) => [file, fs.statSync(project.path(`site/preview/${file}`)).ino]);
  const before = Object.fromEntries(inodes());
  project.edit("entries/part/e5.md", "[next]", "Novel [next]");
  project.ok("build");
  const rewritten = inodes().filter(([file, inode]) => before[file] !== inode);
  const quoting = ["part/e0/index.html", "part/e6/index.html"];
  for (const file of quoting) assert.match(project.read(`site/preview/${file}`), /Novel/);
  assert.deepEqual(rewritten.map(([file]) => file), ["assay/search-index.js", "part/e5/index.html", ...quoting].sort());
});

test("a search index that was edited, emptied or removed is written again, once", () => {
  const project = chain(5);
  const file = "site/preview/assay/search-index.js";
  const whole = project.read(file);
  const inode = () => fs.statSync(project.path(file)).ino;
  for (const spoil of [() => project.edit(file, '"E3"', '"E9"'), () => project.write(file, ""), () => project.remove(file)]) {
    spoil();
    project.ok("build");
    assert.equal(project.read(file), whole);
    const written = inode();
    project.ok("build");
    assert.equal(inode(), written);
  }
});

test("a page that every entry links to does not grow with the site", () => {
  const size = (count) => chain(count).read("site/preview/part/e0/index.html").length;
  assert.ok(size(600) < size(60) * 1.05);
});
