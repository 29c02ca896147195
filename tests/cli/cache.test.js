// Which files a command opens. That a rebuild gives the right bytes is for incremental.test.js.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fakeMeasure } from "../support/fake.js";
import { fakeGpu } from "../support/fake-gpu.js";
import { Project, entry, programs, root, signed } from "../support/project.js";

const table = (name) => `\`\`\`measure t\nsource: ${name}.cu\nrows: {${name}: k}\ncolumns: [regs]\n\`\`\``;
const term = (title, body) => entry({ title, ...signed() }, body);

function glossary() {
  const project = new Project({
    "entries/a.md": term("A", `${table("a")}\n\nSee [b](b.md#part).`),
    "entries/b.md": term("B", `## Part\n\n${table("b")}`),
    "entries/c.md": term("C", "Elsewhere `{lua} entry('b').t.b.regs`."),
    "entries/d.md": term("D", "![A picture](d.png)"),
    "entries/d.png": Buffer.alloc(200_000),
    "kernels/a.cu": '#include "a.h"\n',
    "kernels/a.h": "// a\n",
    "kernels/b.cu": "// b\n",
  });
  fakeMeasure(project);
  return project;
}

const log = new Project();

/** The entries that a command opens. A file newer than a tick of the clock is never trusted, hence the pause. */
async function entriesOpened(project, ...args) {
  await pause(50);
  log.remove("opened");
  project.ok(args, { program: programs.plain, env: { LD_PRELOAD: `${root}/build/preload/opens.so`, OPENS_LOG: log.path("opened") } });
  return [...new Set(log.read("opened").match(/(?<=^entries\/)\w+(?=\.md$)/gm))].sort().join(" ");
}

const changes = {
  nothing: [() => {}, ""],
  "an entry's prose": [(project) => project.edit("entries/a.md", "See", "More words. See"), "a"],
  "an image": [(project) => project.write("entries/d.png", Buffer.alloc(9)), "d"],
  "a record": [(project) => fakeMeasure(project, "--note", "Again.", "a"), "a"],
  "a record that another entry reads": [(project) => fakeMeasure(project, "--note", "Again.", "b"), "b c"],
  "a header": [(project) => project.write("kernels/a.h", "// edited\n"), "a"],
};

for (const [name, [change, expected]] of Object.entries(changes)) {
  test(`after a change to ${name}, a build opens only the entries that depend on it`, async () => {
    const project = glossary();
    assert.equal(await entriesOpened(project, "build", "--frozen"), "a b c d");
    change(project);
    assert.equal(await entriesOpened(project, "build", "--frozen"), expected);
  });
}

test("a record is opened once, though another page quotes a value from it", async () => {
  const project = glossary();
  project.edit("entries/a.md", "See", "With `{lua} t.a.regs` registers, see");
  await entriesOpened(project, "build", "--frozen");
  assert.match(project.read("site/preview/b/index.html"), /With 32 registers, see/);
  assert.equal(log.read("opened").match(/^entries\/_records\/a\//gm).length, 1);
});

test("a build that may measure opens no more, while every table is fresh", async () => {
  const project = glossary();
  await entriesOpened(project, "build");
  project.edit("entries/a.md", "See", "More words. See");
  assert.equal(await entriesOpened(project, "build"), "a");
});

test("an entry that only seems to read what an old record lacks is looked at once", async () => {
  const project = glossary();
  project.write("entries/floor.md", term("Floor", table("b").replace("measure t", "measure floor").replace("{b:", "{f:")));
  project.write("entries/e.md", term("E", "It has `{lua} entry('floor').floor.f.regs`."));
  fakeMeasure(project);
  await entriesOpened(project, "build", "--frozen");
  assert.equal(await entriesOpened(project, "build"), "e floor");
  assert.equal(await entriesOpened(project, "build"), "");
});

test("a build measures a table that a frozen build has cached as stale", async () => {
  const project = glossary();
  project.write("kernels/b.cu", "__global__ void k() {}\n");
  await entriesOpened(project, "build", "--frozen");
  assert.match(project.ok("build").stdout, /\[1\/1\] b\/t: counted \(kernels\/b\.cu changed\)/);
  assert.doesNotMatch(project.read("site/preview/c/index.html"), /stale/);
});

test("status, check and sign of one entry open only it and those that it mentions", async () => {
  const project = glossary();
  for (const args of [["status", "a"], ["check", "a"], ["sign", "a", "--as", "reviewer", "--name", "Reviewer Three"]]) {
    assert.equal(await entriesOpened(project, ...args), "a b", args[0]);
  }
});

test("the status of one entry is what the status of all says of it", () => {
  const project = glossary();
  project.write("entries/s/e.md", term("E", "[Gone](../b.md#nowhere), [none](../bb.md), [section](/s/) and [here](#no)."));
  const entries = (...args) => JSON.parse(project.ok("status", "--json", ...args).stdout).entries;
  for (const one of entries()) assert.deepEqual(entries(one.slug), [one]);
  assert.equal(entries("s/e")[0].reasons.filter((reason) => reason.code === "broken-link").length, 3);
});

test("check and publish open every entry, whatever the cache holds", async () => {
  const project = glossary();
  await entriesOpened(project, "build", "--frozen");
  for (const command of ["check", "publish"]) assert.equal(await entriesOpened(project, command), "a b c d");
});

for (const file of ["entries/d.png", "entries/_records/b/t.static.json"]) {
  test(`publish stops if ${file} changes after the gate has read it`, () => {
    const project = glossary();
    const env = { LD_PRELOAD: `${root}/build/preload/opens.so`, OPENS_WHEN: "site/.cache/stage", OPENS_APPEND_TO: file };
    const { status, stderr } = project.run("publish", { program: programs.plain, env });
    assert.equal(status, 1);
    assert.ok(stderr.includes(`${file}: error: it changed while the site was being written`), stderr);
    assert.equal(project.exists("site/public"), false);
  });
}

test("images are copied whole, in far less memory than they take", () => {
  const images = Array.from({ length: 6 }, (_, i) => [`entries/${i}.png`, Buffer.alloc(20e6 + i, i).fill(0, 0, 8)]);
  const body = images.map((_, i) => `![Picture](${i}.png)`).join("\n\n");
  const project = new Project({ "entries/a.md": term("A", body), ...Object.fromEntries(images) });
  const limited = spawnSync("prlimit", ["--data=19000000", programs.plain, "publish", "-j1"], { cwd: project.dir });
  assert.equal(limited.status, 0, String(limited.stderr));
  for (const [file, bytes] of images) assert.ok(bytes.equals(fs.readFileSync(project.path(file.replace("entries", "site/public")))));
  project.remove("");
});

test("a rebuild loads no driver, but another device is noticed", async () => {
  const timed = "```measure t\nsource: a.cu\nlaunch: {threads: 32, block: 32}\nrows: {r: k()}\ncolumns: [us]\n```";
  const project = new Project({ "entries/a.md": term("A", timed), "kernels/a.cu": "__global__ void k() {}\n" });
  fakeMeasure(project, "--device", "Another Card");
  const env = { CUDA_VISIBLE_DEVICES: "", LD_DEBUG: "libs", LD_DEBUG_OUTPUT: log.path("loader") };
  const loadsDriver = () => {
    for (const file of log.list()) log.remove(file);
    project.ok("build", { env });
    return log.list().some((file) => log.read(file).includes("libcuda.so"));
  };
  assert.deepEqual([loadsDriver(), loadsDriver()], [true, false]);
  assert.match(project.ok("build", { env: fakeGpu() }).stdout, /a\/t: measured on fake-gpu/);
});
