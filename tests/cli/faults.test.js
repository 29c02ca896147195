// Every command that writes is cut short at each of its changes to the disk in turn, by tests/preload/faults.c.
// Whatever is left must be whole, and the next run must end where an undisturbed one does.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import test from "node:test";
import { isDeepStrictEqual } from "node:util";
import { Project, entry, programs, root, signed } from "../support/project.js";

const program = programs.plain; // the sanitizers insist on being loaded first
const folders = ["entries", "site/preview", "site/public"];
const isTemporary = (file) => /(^|\/)(\.assay-\d+\.tmp|pages\.next)$/.test(file);

function visible(project, folder) {
  return Object.fromEntries(Object.entries(project.snapshot(folder)).filter(([file]) => !isTemporary(file)));
}

const stateOf = (project) => Object.fromEntries(folders.map((folder) => [folder, visible(project, folder)]));

function assertSameState(actual, expected, when) {
  for (const folder of folders) {
    const names = new Set([...Object.keys(actual[folder]), ...Object.keys(expected[folder])]);
    const differing = [...names].filter((name) => actual[folder][name] !== expected[folder][name]);
    assert.deepEqual(differing, [], `${when}: these differ in ${folder}: ${differing}`);
  }
}

function assertWhole(now, before, after, when) {
  for (const file of new Set([now, before].flatMap((state) => Object.keys(state.entries)))) {
    assert.ok([before, after].some((state) => state.entries[file] === now.entries[file]), `${when}: ${file} is torn`);
  }
  const published = [before, after].some((state) => isDeepStrictEqual(state["site/public"], now["site/public"]));
  assert.ok(published, `${when}: site/public is neither wholly old nor wholly new`);
}

// `prepare` gives a project that is ready for the command. It is called afresh for every fault, because a copy
// would have other inodes and times, and so a cold cache.
async function interruptEverywhere(fault, prepare, args, env = {}) {
  const log = new Project();
  const undisturbed = await prepare();
  const before = stateOf(undisturbed);
  assert.equal((await undisturbed.runAsync(args, { program, env })).status, 0);
  const after = stateOf(undisturbed);
  assert.notDeepEqual(after, before);

  const calls = new Set();
  for (let at = 1; ; at++) {
    const project = await prepare();
    const faulty = { FAULT: fault, FAULT_AT: at, FAULT_ROOT: project.dir, FAULT_LOG: log.path(`${at}`) };
    const LD_PRELOAD = `${root}/build/preload/faults.so`;
    const result = await project.runAsync(args, { program, env: { ...env, ...faulty, LD_PRELOAD } });
    if (!log.exists(`${at}`)) break;
    calls.add(log.read(`${at}`));
    const when = `${fault} at call ${at}, ${log.read(`${at}`)}`;

    assertWhole(stateOf(project), before, after, when);
    if (fault === "kill") assert.equal(result.signal, "SIGKILL", when);
    else if (result.status === 0) assertSameState(stateOf(project), after, `${when}, which reported success`);
    else assert.match(`${result.status} ${result.stderr}`, /^1 [^]*error: .*No space left/, when);
    if (fault !== "kill") assert.deepEqual(project.list().filter(isTemporary), [], when);

    const next = await project.runAsync(args, { program, env });
    assert.equal(next.status, 0, `after ${when}: ${next.stderr}`);
    assertSameState(stateOf(project), after, `after ${when} and another run`);
    project.remove("");
  }
  if (process.env.V) console.log(`${args[0]}: ${log.list().length} faults, in ${[...calls]}`);
  assert.ok(calls.has("write") && [...calls].some((call) => call.startsWith("rename")), `only saw ${[...calls]}`);
}

const term = (title, body, more = {}) => entry({ title, summary: `About ${title}.`, ...signed(), ...more }, body);
const image = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}"/>`;

const photo = (shade) => Buffer.alloc(100_000, shade).fill(0, 0, 8); // binary, and copied in two pieces

const glossary = () =>
  new Project({
    "entries/warp.md": term("Warp", "See [lanes](parts/lane.md).\n\n![A warp](warp.svg) ![A photo](warp.png)"),
    "entries/warp.png": photo(1),
    "entries/warp.svg": image(1),
    "entries/parts/lane.md": term("Lane", "One thread."),
    "entries/gone.md": term("Gone", "Soon removed."),
  });

function editedAfter(command) {
  const project = glossary();
  project.ok(command, { program });
  project.edit("entries/parts/lane.md", "title: Lane", "title: Thread slot");
  project.write({ "entries/warp.svg": image(2), "entries/more/grid.md": term("Grid", "Many blocks.") });
  project.write("entries/warp.png", photo(2));
  project.remove("entries/gone.md");
  return project;
}

const table = (name) => `\`\`\`measure ${name}\nsource: k.cu\nrows: {only: k}\ncolumns: [regs]\n\`\`\``;
const kernel = (value) => `__global__ void k(int *out) { *out = ${value}; }\n`;
let measuredOnce;

function staleRecords() {
  if (!measuredOnce) {
    const body = `${table("kept")}\n\n${table("dropped").replace("only", "other")}`;
    measuredOnce = new Project({ "entries/k.md": term("K", body), "kernels/k.cu": kernel(1) });
    measuredOnce.ok("measure", { program });
  }
  const project = new Project(measuredOnce.snapshot());
  project.write({ "entries/k.md": term("K", table("kept")), "kernels/k.cu": kernel(2) });
  return project;
}

/** Its site has tables' downloads, a recoloured figure, more than one burst of pages, and a cache of several pieces. */
function withDownloads() {
  const words = (page, length) => Array.from({ length }, (_, i) => `w${page}x${i}`).join(" ");
  const long = (page) => term("Long", words(page, 2500), { summary: words(page, 600) });
  const project = staleRecords();
  project.write(Object.fromEntries(Array.from({ length: 18 }, (_, i) => [`entries/long${i}.md`, long(i)])));
  project.write("entries/figure.md", term("Figure", "![A figure](figure.svg)"));
  project.write("entries/figure.svg", '<svg xmlns="http://www.w3.org/2000/svg"><g fill="var(--assay-ink, #000)"/></svg>');
  return project;
}

test("the project with downloads has all that it is meant to", () => {
  const project = withDownloads();
  project.ok("build", "--frozen");
  assert.deepEqual(project.list("site/preview/k"), ["index.html", "k-tables.tar", "kept.static.csv", "kept.static.json"]);
  assert.match(project.read("site/preview/figure.svg"), /<style>/);
  assert.ok(project.read("site/.cache/pages").length > 2 * 65536);
  assert.ok(18 * project.read("site/preview/long0/index.html").length > 384 * 1024);
});

const server = http.createServer((request, reply) => reply.writeHead(200, { "content-type": "text/html" }).end("<p>Here"));
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
server.unref();
const direct = { no_proxy: "*", NO_PROXY: "*" };
const citing = (name) => term(name, "Cites.", { sources: `[{title: S, url: "http://127.0.0.1:${server.address().port}/${name}"}]` });

async function oneMoreSource() {
  const project = new Project({ "entries/a.md": citing("a") });
  assert.equal((await project.runAsync("sources", "--allow-private", { program, env: direct })).status, 0);
  project.write("entries/b.md", citing("b"));
  return project;
}

const review = ["sign", "warp", "--as", "reviewer", "--name", "Reviewer Three"];
const scenarios = {
  "a first build": [glossary, ["build", "-j1"]],
  "a rebuild": [() => editedAfter("build"), ["build", "-j1"]],
  "a build with downloads": [withDownloads, ["build", "--frozen", "-j1"]],
  "a first publish": [glossary, ["publish", "-j1"]],
  "a second publish": [() => editedAfter("publish"), ["publish", "-j1"]],
  measure: [staleRecords, ["measure"]],
  sign: [glossary, review],
  sources: [oneMoreSource, ["sources", "--allow-private"], direct],
};
const faults = { kill: "being killed", once: "one failed write", full: "a full disk" };

for (const [name, scenario] of Object.entries(scenarios)) {
  for (const [fault, words] of Object.entries(faults)) {
    test(`${name} survives ${words} at every step`, () => interruptEverywhere(fault, ...scenario));
  }
}

test("a build killed at any step does not spoil the next one after the edit is undone", () => {
  const log = new Project();
  const original = glossary();
  original.ok("build", { program });
  for (let at = 1; at === 1 || log.exists(`${at - 1}`); at++) {
    const project = glossary();
    project.ok("build", { program });
    project.edit("entries/parts/lane.md", "title: Lane", "title: Slot");
    project.write("entries/more/grid.md", term("Grid", "Many blocks."));
    const env = { FAULT: "kill", FAULT_AT: at, FAULT_ROOT: project.dir, FAULT_LOG: log.path(`${at}`) };
    project.run("build", "-j1", { program, env: { ...env, LD_PRELOAD: `${root}/build/preload/faults.so` } });
    project.edit("entries/parts/lane.md", "title: Slot", "title: Lane");
    project.remove("entries/more");
    project.ok("build", { program });
    assertSameState(stateOf(project), stateOf(original), `killed at call ${at}`);
  }
});

test("a build that keeps going, killed or out of space at any step, is put right by the next", () => {
  const log = new Project();
  const expected = editedAfter("build");
  expected.ok("build", { program });
  for (const fault of ["kill", "full"]) {
    for (let at = 1; at === 1 || log.exists(`${fault}${at - 1}`); at++) {
      const project = editedAfter("build");
      project.edit("entries/warp.md", "title: Warp", "title: Warp\naliases: [a");
      const env = { FAULT: fault, FAULT_AT: at, FAULT_ROOT: project.dir, FAULT_LOG: log.path(`${fault}${at}`) };
      const { status } = project.run("build", "-j1", "--keep-going", { program, env: { ...env, LD_PRELOAD: `${root}/build/preload/faults.so` } });
      assert.notEqual(status, 0);
      assert.match(project.read("site/preview/warp/index.html"), /About Warp[^]*<\/html>/, `${fault} at call ${at}`);
      project.edit("entries/warp.md", "title: Warp\naliases: [a", "title: Warp");
      project.ok("build", { program });
      assertSameState(stateOf(project), stateOf(expected), `${fault} at call ${at}`);
      project.remove("");
    }
    assert.ok(log.exists(`${fault}5`));
  }
});

test("a limit on the size of files is named, and nothing is torn", () => {
  for (const args of [["build"], ["publish"], review]) {
    const project = editedAfter("publish");
    project.edit("entries/warp.md", "See", "Words. ".repeat(200));
    const before = stateOf(project);
    const { status, stderr } = spawnSync("prlimit", ["--fsize=1024", program, ...args], { cwd: project.dir, encoding: "utf8" });
    assert.equal(status, 1, stderr);
    assert.match(stderr, /error: cannot write[^]*`ulimit -f` lets no file grow past 1024 bytes/);
    assertSameState(stateOf(project), before, args[0]);
  }
});

test("a cache on another mount is named as the cause", () => {
  for (const command of ["build", "publish"]) {
    for (const project of [glossary(), editedAfter(command)]) {
      const env = { FAULT: "mount", FAULT_AT: 1, FAULT_ROOT: project.dir, LD_PRELOAD: `${root}/build/preload/faults.so` };
      const { status, stderr } = project.run(command, { program, env });
      assert.equal(status, 1);
      assert.match(stderr, /from site\/\.cache: one of the two is a mount of its own\n.*mount all of site\//);
    }
  }
});

async function together(project, commands, env) {
  for (const result of await Promise.all(commands.map((args) => project.runAsync(args, { env })))) {
    assert.equal(result.status, 0, result.stderr);
  }
}

test("builds and publishes at once leave what one of each leaves", async () => {
  const many = Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`entries/t${i}.md`, term(`Term ${i}`, "Words.")]));
  const [alone, crowded] = [new Project(many), new Project(many)];
  for (const round of [1, 2]) {
    for (const project of [alone, crowded]) project.write("site/site.yaml", `title: Round ${round}\n`);
    alone.ok("build");
    alone.ok("publish");
    await together(crowded, ["build", "publish", "build", "publish"]);
    assertSameState(stateOf(crowded), stateOf(alone), `round ${round}`);
  }
});

test("two measurements at once leave the records of one", async () => {
  const [alone, crowded] = [staleRecords(), staleRecords()];
  alone.ok("measure");
  await together(crowded, ["measure", "measure"]);
  assert.deepEqual(crowded.snapshot("entries"), alone.snapshot("entries"));
});

test("two checks of different sources at once lose neither date", async () => {
  const project = new Project({ "entries/a.md": citing("a"), "entries/b.md": citing("b") });
  await together(project, ["a", "b"].map((name) => ["sources", "--allow-private", name]), direct);
  for (const name of ["a", "b"]) assert.ok(project.read("entries/_records/sources.json").includes(`/${name}"`), name);
});

test("a damaged cache is rebuilt", () => {
  const expected = editedAfter("build");
  expected.ok("build");
  const flip = (share) => (bytes) => bytes.map((byte, i) => (i === Math.floor(bytes.length * share) ? byte ^ 1 : byte));
  const damages = {
    emptied: () => "",
    halved: (bytes) => bytes.subarray(0, bytes.length / 2),
    doubled: (bytes) => Buffer.concat([bytes, bytes]),
    "all ones": (bytes) => bytes.fill(0xff),
    ...Object.fromEntries([0, 0.2, 0.4, 0.6, 0.8, 0.999].map((share) => [`a bit flipped at ${share}`, flip(share)])),
  };
  for (const [name, damage] of Object.entries(damages)) {
    const project = editedAfter("build");
    const files = project.list("site/.cache").map((file) => project.path(`site/.cache/${file}`));
    assert.ok(files.some((file) => fs.statSync(file).size > 0));
    for (const file of files) fs.writeFileSync(file, damage(fs.readFileSync(file)));
    project.ok("build");
    assertSameState(stateOf(project), stateOf(expected), name);
  }
});
