// The template language, its sandbox, and a project's overrides.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Project, entry, programs, root, signed } from "../support/project.js";

const manual = fs.readFileSync(`${root}/docs/templates.md`, "utf8");

function withTemplate(text, files = {}) {
  const words = entry({ title: "A <b>", level: "[1, {deep: true}]" }, "Some *words*.");
  return new Project({ "entries/a.md": words, "templates/entry.html": text, ...files });
}

function rendered(text, files) {
  const project = withTemplate(text, files);
  project.ok("build", "--frozen");
  return project.read("site/preview/a/index.html").replace(/\n$/, "");
}

function refused(text, files, options = {}) {
  const project = withTemplate(text, files);
  const { status, stderr } = project.run("build", "--frozen", options);
  assert.equal(status, 1, stderr);
  assert.ok(!project.exists("site/preview/a/index.html"));
  return stderr;
}

test("the manual's worked override gives what the manual says", () => {
  const files = [...manual.matchAll(/^`([\w/.-]+)`:\n\n```\w+\n(.*?)```/gms)];
  assert.equal(files.length, 5);
  const project = new Project(Object.fromEntries(files.map((match) => match.slice(1))));
  assert.doesNotMatch(project.ok("build", "--frozen").stderr, /warning/);
  const [, page, lines] = manual.match(/`(site\/preview\/\S+)` holds:\n\n```html\n(.*?)\n```/s);
  for (const line of lines.split("\n")) assert.ok(project.read(page).includes(line), line);
});

test("a card's text and address are escaped once, whether a tag writes them or Lua reads them first", () => {
  const template = "<% local card = (...).related[1].card %><%= card.term %>|<%= (card.term) %>|<%= #card.term %>|<%= card.url %>|<%= (card.url) %>";
  const project = withTemplate(`<% if #(...).related == 0 then return end %>${template}`, {
    "entries/x&y/from.md": entry({ title: "From", related: `["x&y/it's"]` }),
    "entries/x&y/it's.md": entry({ title: "To", term: `"R&D's <b>"` }),
  });
  project.ok("build", "--frozen");
  const [term, address] = ["R&amp;D&#39;s &lt;b&gt;", "../it%27s/index.html"];
  assert.equal(project.read("site/preview/x&y/from/index.html"), `${term}|${term}|9|${address}|${address}\n`);
});

test("addresses take none of a page's memory", () => {
  assert.equal(rendered(`<% for _ = 1, 80000 do url("${"a/".repeat(500)}") end %>done`), "done");
});

test("the manual's grammar highlights", () => {
  const project = new Project({
    "templates/syntax/gcn.lua": manual.match(/```lua\n(.*?)```/s)[1],
    "entries/a.md": entry({ title: "A" }, "```gcn\nv_add_f32 v0, 1 ; sum\n```"),
  });
  assert.doesNotMatch(project.ok("build", "--frozen").stderr, /warning/);
  const expected = '<span class="k">v_add_f32</span> v0, <span class="n">1</span> <span class="c">; sum</span>';
  assert.ok(project.read("site/preview/a/index.html").includes(expected));
});

test("the manual names every field", () => {
  const fields = manual.slice(manual.indexOf("## Fields"), manual.indexOf("## Highlighting"));
  const sources = fs.readdirSync(`${root}/gen/render`).filter((name) => name.startsWith("view_"));
  const code = sources.map((name) => fs.readFileSync(`${root}/gen/render/${name}`, "utf8")).join("");
  const names = [...code.matchAll(/FIELD\(\s*"(\w+)"/g)].map((match) => match[1]);
  assert.ok(names.length > 100);
  assert.deepEqual(
    names.filter((name) => !fields.includes(`\`${name}\``)),
    [],
  );
});

test("text is escaped, HTML is not, and nothing is written for nil and false", () => {
  const text = `<% local entry = ... %>\n<%= entry.card.title %>|<%= entry.body %>|<%= nil %><%= false %>|<%= 1 + 1 %>|<%= "'\\"&" %>`;
  assert.equal(rendered(text), "A &lt;b&gt;|<p>Some <em>words</em>.</p>\n||2|&#39;&quot;&amp;");
});

test("output keeps its order when an expression writes", () => {
  const text = `<% local x = "x" local function f() %>f<%= x %><% return "r" end %>a<%= x %>b<%= f() %>c${"<%= x %>".repeat(300)}`;
  assert.equal(rendered(text), `axbfxrc${"x".repeat(300)}`);
});

test("a call without brackets writes in its place too", () => {
  const text = `<% local x = "x" local function f() %>f<% end %>a<%= x %><%= f"" %>b<%= x .. "y" %><%= f{} %>c<%= f[[]] %>`;
  assert.equal(rendered(text), "axfbxyfcf");
});

test("an `if` of variables and fields takes the branch that Lua takes", () => {
  const shapes = [
    "<% if a then %>1<% end %>.",
    "<% if t.a then %>1<% if t.b then %>2<%= t.b %><% else %>3<% end %>4<% else %>5<% if t.b then %>6<% end %><% end %>.",
    "<%= b %><% if a then %><% else %><%# none %><%= b %><% end %>.",
    "<% if card.draft then %>1<% else %><%= card.title %><% end %><% if card.summary then %>2<% end %>.",
    "<% if site.extra then %>1<% end %><% if site.sections then %>2<% end %><% if word.none then %>3<% end %>.",
    `${"<% if a then %>(".repeat(12)}<%= a %>${")<% else %>-<% end %>".repeat(12)}.`,
    `${"<%= 1 %>".repeat(16)}<% if a then %><%= a %><% end %>.`,
  ].join("");
  const loop = (body) =>
    `<% local card, word, values = (...).card, "w", {false, 0, "<"} for i = 1, 4 do for k = 1, 4 do
      local a, b = values[i], values[k] local t = {a = a, b = b} %>${body}|<% end end %>`;
  const inLua = rendered(loop(shapes.replaceAll(/if (\S+) then/g, "if ($1) then")));
  assert.match(inLua, /\|1\.12&lt;4\.&lt;\.A &lt;b&gt;\.12\.\({12}0\){12}\.1{16}0\.\|/);
  assert.equal(rendered(loop(shapes)), inLua);
});

test("a branch that is not taken may name a variable that does not exist", () => {
  assert.equal(rendered("<% local no = false %>a<% if no then %><%= missing %><% if gone then %><% end %><% end %>b"), "ab");
});

test("indentation, comments and the line ends of statements leave nothing", () => {
  const text =
    '<%# a\ncomment %>\n  <% for i = 1, 2 do -- twice %>\n    <i>\\"<%= i -- the count %></i>\n  <% end %>\n<%= "--" %>\n';
  assert.equal(rendered(text), '<i>\\"1</i>\n<i>\\"2</i>\n--');
  assert.equal(rendered(`\uFEFF${text.replaceAll("\n", "\r\n")}`), rendered(text));
});

test("unknown keys reach templates as tables", () => {
  const text = `<% local level = (...).extra.level %><%= level[1] %> <%= level[2].deep == true and "yes" %> <%= site.extra.none %>.`;
  assert.equal(rendered(text), "1 yes .");
});

test("a mistake is reported at its own file and line", () => {
  const mistakes = [
    [
      "one\n<%# two\nthree %>\n<%= site.titel %>",
      /entry\.html:4: error: the site has no field `titel`\n.*did you mean `title`/,
    ],
    ["<%= site.title %>\n\n<%= site.title %> <%= sight %>", /entry\.html:3: error: there is no variable `sight`/],
    ["<%= site.title %>\n<%= site.title %>,\n<%= site.title %><%= site.titel %>", /entry\.html:3: error: the site has no/],
    ["<%=\nsite.title %> <%= site.titel %>", /entry\.html:2: error: the site has no/],
    ["a\n<% if site.title then %>\nb\n<%= site.titel %><% end %>", /entry\.html:4: error: the site has no/],
    ["<%= site.title %>\n<%= 1 %>\n<%= 1 + {} %>", /entry\.html:3: error: attempt to perform arithmetic/],
    ["<% local entry = ... %>a\n\n<%= entry.body %><%= entry.none %>", /entry\.html:3: error: an entry has no/],
    ["<% if site.title then %>a<% else %>b<% else %>c<% end %>", /entry\.html:1: error: 'end' expected/],
    ["a\n<%\n if gone then %>b<% end %>", /entry\.html:3: error: there is no variable `gone`/],
    ["<%= site.title %><%=\n site.titel %>", /entry\.html:2: error: the site has no/],
    ["<% __write(-1) %>", /entry\.html:1: error: .*no such step/],
    ["\n<% if then %>", /entry\.html:2: error: unexpected symbol/],
    ["\n\n<% end", /entry\.html:3: error: this `<%` has no `%>`/],
    ["\n<% include('parts/foter.html') %>", /entry\.html:2: error: there is no template .*\n.*`parts\/footer\.html`/],
    ["<% include('mine.html') %>", /templates\/mine\.html:2: error: mine/],
    ["<%= site.sections %>", /entry\.html:1: error: a list cannot be written/],
    ["<%= '<b>' .. (...).body %>", /entry\.html:1: error: HTML cannot be used as text/],
    ["<% local none %>\n<%= none.field %>", /entry\.html:2: error: a nil value has no field `field`/],
    ["<%= #(...).section.cards %>", /this section has no field `cards`/],
  ];
  for (const [text, message] of mistakes)
    assert.match(refused(text, { "templates/mine.html": "\n<% error('mine') %>" }), message);
  const inner = { "entries/a.md": entry({ title: "A" }, "[A](a.md)"), "templates/prose/link.html": "<% error('inner') %>" };
  assert.match(refused("<% local entry = ... %>a\n\n<%= entry.body %>", inner), /link\.html:1: error: inner/);
  assert.match(refused(Buffer.from("ok\ncaf\xe9", "latin1")), /entry\.html:2: error: a template must be UTF-8/);
});

test("a template reaches no files, loader or randomness", () => {
  for (const name of ["io", "os", "load", "require", "pcall", "debug", "setmetatable", "rawset", "collectgarbage"]) {
    assert.match(refused(`<%= ${name} %>`), new RegExp(`there is no variable \`${name}\``));
  }
  assert.equal(rendered("<%= type(math.random) %> <%= exists('../entries/a.md') %>"), "nil ");
});

test("a template can keep nothing for the next page", () => {
  const attempts = [
    ["count = 1", /cannot set the global `count`/],
    ["url = 1", /cannot set the global `url`/],
    ["table.insert(_ENV, 1)", /cannot set the global/],
    ["_ENV = {}", /const variable '_ENV'/],
    ["site.count = 1", /the site cannot be changed/],
    ["string.count = 1", /cannot be changed/],
    ["table.insert(site.sections, 1)", /a list cannot be changed/],
  ];
  for (const [code, message] of attempts) assert.match(refused(`<% ${code} %>`), message);

  const counter =
    "<% for _, t in ipairs({site.extra, include('mine.lua')}) do t.n = (t.n or 0) + 1 %><%= t.n %><% end %>";
  const project = withTemplate(counter, { "templates/mine.lua": "return {}", "entries/b.md": entry({ title: "B" }) });
  project.ok("build", "--frozen", "-j", "1");
  for (const page of ["a", "b"]) assert.equal(project.read(`site/preview/${page}/index.html`), "11\n");
});

test("a cached file runs once a page for each object, and always for a table of the template's own", () => {
  const counter = `<% local entry, own = ..., {} %>
    <% local function count(object) local t = cached("mine.lua", object); t.n = t.n + 1 %><%= t.n %><% end %>
    <% count(entry) count(entry.card) count() count(own) %> <% count(entry) count(entry.card) count() count(own) %>`;
  const project = withTemplate(counter, { "templates/mine.lua": "return {n = 0}", "entries/b.md": entry({ title: "B" }) });
  project.ok("build", "--frozen", "-j", "1");
  for (const page of ["a", "b"]) assert.equal(project.read(`site/preview/${page}/index.html`), "1111 2221\n");
  assert.match(refused("<% cached('parts/footer.html') %>"), /entry\.html:1: error: .*only a \.lua file/);
  assert.match(refused("<% cached('mine.lua', 1, 2) %>"), /one argument at most/);
});

test("a link that a cached table keeps is still whole later on the page", () => {
  const files = {
    "entries/a.md": entry({ title: "A" }, "[One](b.md) [two](https://example.org/)"),
    "entries/b.md": entry({ title: "B" }),
    "templates/links.lua": "return {}",
    "templates/prose/link.html": "<% table.insert(cached('links.lua'), (...)) %>",
  };
  const text = "<%= (...).body %><% for _, link in ipairs(cached('links.lua')) do %>|<%= link.url %><% end %>";
  assert.equal(rendered(text, files), "<p> </p>\n|../b/index.html|https://example.org/");
});

test("code spans are set as code, and all else is escaped", () => {
  assert.equal(rendered("<% code_spans('<a> `<b>` `` and `open') code_spans() %>"), "&lt;a&gt; <code>&lt;b&gt;</code>  and <code>open</code>");
});

test("a grammar that captures, calls a function or is no grammar is refused by name", () => {
  const grammars = [
    [
      "return {rules = {{'string', (...).P(function() return true end) * 'a'}}}",
      /mine\.lua:1: .*cannot call a function/,
    ],
    ["return {rules = {{'string', (...).P('a') / 'x'}}}", /cannot capture/],
    ["return {rules = {{'colour', 'a'}}}", /mine\.lua:1: .*no kind of token `colour`/],
    ["return {rules = {{'string', ''}}}", /mine\.lua:1: .*empty string/],
    ["return 1", /mine\.lua:1: error: not a usable grammar/],
    ["\nerror('mine')", /mine\.lua:2: error: mine/],
  ];
  for (const [grammar, message] of grammars) {
    assert.match(refused("<% highlight('a a a', 'mine') %>", { "templates/syntax/mine.lua": grammar }), message);
  }
});

test("small tables are whole when there are more of them than Lua's pool holds", () => {
  const text = `<% local all, sum = {}, 0 for i = 1, 60000 do all[i] = {i, ("x"):rep(i % 600)} all[i][3] = i end
    for _, one in ipairs(all) do sum = sum + one[1] + #one[2] - one[3] end %><%= sum %>`;
  assert.equal(rendered(text), `${100 * 599 * 300}`);
});

test("a page past the limit on memory, depth or time is refused", () => {
  const plain = { program: programs.plain };
  const greedy = [
    "<%= ('x'):rep(1 << 30) %>",
    `<% while true do %>${"x".repeat(999)}<% end %>`,
    "<% while site.sections do end %>",
  ];
  for (const text of greedy) assert.match(refused(text, {}, plain), /entries\/a\.md: error: .*limit of 64 MiB/);
  assert.match(refused("<% include('entry.html') %>"), /stack overflow/);
  assert.match(
    refused("<% while true do end %>", {}, plain),
    /entries\/a\.md: error: took over the limit of 5 s to render/,
  );
});

test("a near miss of a built-in name is a warning, and other files are the project's own", () => {
  const project = new Project({
    "entries/a.md": entry({ title: "A" }),
    "templates/entyr.html": "",
    "templates/site.css": "",
    "templates/banner.html": "",
    "templates/assets/custom.css": "a {}",
    "templates/assets/fonts/mine.woff2": Buffer.from([0, 255, 13, 10]),
  });
  const { stderr } = project.ok("build", "--frozen");
  assert.equal(stderr.match(/warning:/g).length, 2);
  assert.match(stderr, /entyr\.html: warning: .*\n.*`templates\/entry\.html`/);
  assert.match(stderr, /site\.css: warning: .*\n.*`templates\/assets\/site\.css`/);
  assert.equal(project.snapshot("site/preview/assay")["fonts/mine.woff2"], "\0\xff\r\n");
  assert.match(project.read("site/preview/a/index.html"), /href="\.\.\/assay\/custom\.css"/);
});

test("a template that is a link out of the project is refused", () => {
  const outside = new Project({ "secret.html": "secret" });
  const project = new Project({ "entries/a.md": entry({ title: "A", ...signed() }), "templates/x.html": "" });
  fs.symlinkSync(outside.path("secret.html"), project.path("templates/entry.html"));
  const { status, stderr } = project.run("publish");
  assert.equal(status, 1);
  assert.match(stderr, /templates\/entry\.html: error: cannot read it/);
});

test("a number is written as Lua's tostring gives it", () => {
  const numbers = "0, -7, math.mininteger, math.maxinteger, 0.0, -0.0, 0.1, -2.5, 26.5, 0.25, 1 / 3, 1e11 + 0.3, 1e14, 1e-7, 1 / 0";
  const each = (code) => `<% for _, x in ipairs({${numbers}}) do %><%= ${code} %>,<% end %>`;
  assert.equal(rendered(each("x")), rendered(each("tostring(x)")));
  assert.equal(rendered("<% for i = 0, 3000 do %><%= i / 10 %>,<% end %>"), Array.from({ length: 3001 }, (_, i) => `${(i / 10).toFixed(1)},`).join(""));
});
