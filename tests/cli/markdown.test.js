// Markdown renders as its author meant, or a message says why not; and ordinary prose draws no message.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import vm from "node:vm";
import { Project, entry, root } from "../support/project.js";
import { codesOf, refusal, signBoth, statusOf } from "../support/review.js";

/** Builds an entry of each body, which starts on line 5. Gives each one's HTML and its messages. */
function build(bodies) {
  const project = new Project(Object.fromEntries(bodies.map((body, i) => [`entries/e${i}.md`, entry({ title: "T" }, body)])));
  const lines = project.ok("build", "--frozen").stderr.split("\n");
  return bodies.map((body, i) => ({
    body,
    html: project.read(`site/preview/e${i}/index.html`).match(/<div class="prose">.*<\/article>/s)[0],
    messages: lines.filter((line) => line.startsWith(`entries/e${i}.md`)),
  }));
}

test("what would be lost or misread draws one warning, at its line", () => {
  const claim = '[so](claim: "1 < 2")';
  const cases = [
    [`Words.\n\n    It is ${claim}.`, 7, /indented, so it is shown as code/],
    ["Words.\n\n\tIt takes `{lua} 1`.", 7, /indented, so it is shown as code/],
    ["- an item\n\n        `{lua} 1`", 7, /indented, so it is shown as code/],
    ["!!! note\n    Words.", 5, /not GitHub's/],
    ["##\u00a0What to do", 5, /a no-break space follows this mark/],
    ["1.\u00a0First", 5, /a no-break space follows this mark/],
    [":::warning\nWords.\n:::", 5, /not GitHub's/],
    ["> [!INFO]\n> Words.", 5, /not an alert/],
    ["> [!NOTE] Words.", 5, /not an alert/],
    ["One line,\nand $\\frac{b}{t$.", 6, /a `{` is never closed/],
    ["$\\text{bytes_read}$", 5, /`_` must be written `\\_`/],
    ["```math\n50% of x\n```", 6, /starts a comment/],
    ["One line,\nand 2*M*N flops.", 6, /as emphasis/],
    ["It is (a+b)*c*(d+1).", 5, /as emphasis/],
    ["From 2**10 to 2**20.", 5, /as emphasis/],
    ["One line,\nand \\(n_k^2\\).", 6, /starts no formula/],
    ["\\[\nn_k^2\n\\]", 5, /starts no formula/],
    ["| a |\n|---|\n| \\(x\\) |", 7, /starts no formula/],
    ["One line,\nand lanes[^lanes].", 6, /no footnote has this name/],
    ["Lanes[^1].", 5, /no footnote has this name/],
    ["See [words](warp.md for more.", 5, /does not read this as a link/],
    ["See [the guide][guide].", 5, /no address is given/],
    ["See [warp][].", 5, /no address is given/],
    ["Lanes[^a-note].", 5, /no footnote has this name/],
    ["See [words] (warp.md).", 5, /does not read this as a link/],
    ["See (words)[warp.md].", 5, /does not read this as a link/],
    ["It is **\\(n^2\\)**.", 5, /starts no formula/],
    ["\\[\nx + y\n\\]", 5, /starts no formula/],
    ["\\begin{equation}\nx\n\\end{equation}", 5, /starts no formula/],
    ["$\\mathrm{bytes_read}$ and $a_ib_j$", 5, /lowers only the first letter of `read`/],
  ];
  for (const [i, { body, messages }] of build(cases.map(([body]) => body)).entries()) {
    assert.equal(messages.length, 1, `${body}\n${messages}`);
    assert.match(messages[0], new RegExp(`^entries/e${i}.md:${cases[i][1]}:\\d+: warning: `), body);
    assert.match(messages[0], cases[i][2], body);
  }
});

test("the rest of GitHub's Markdown renders, and shell variables and ranges stay as typed", () => {
  const cases = [
    ["> [!WARNING]\n> Mind *this*.\n>\n> And that.", /warning-alert.*>Warning<.*<p>Mind <em>this<\/em>\.<\/p>\n<p>And that/s],
    ["> [!tip]  \n>\n> - one", /tip-alert.*>Tip<\/p>\s*<ul>/s],
    ["> \\[!NOTE]\n> Words.", /<blockquote>\n<p>\[!NOTE\]/],
    ["A $`n_k`$th and $`\\$ 5`$.", /A <span class="math">n_k<\/span>th and <span class="math">\\\$ 5</],
    ["- [x] done\n- [ ] open", /<input[^>]* aria-label="Done" checked[^>]*> ?done.*<input[^>]*> ?open/s],
    ["- [X] done", /<input[^>]* aria-label="Done" checked/],
    ["1. [ ] open", /<input[^>]* aria-label="Done" disabled/],
    ["- [i] is an index", /<li>\[i\] is an index/],
    ["Alone\n:-:\nbelow", /<th align="center">Alone<.*<td align="center">below</s],
    ["Now ~gone~ and ~~gone~~, re~~do~~ne.", /Now <del>gone<\/del> and <del>gone<\/del>, re<del>do<\/del>ne/],
    ["From 1~2 to 3~4, or ~5 to ~6.", /From 1~2 to 3~4, or ~5 to ~6\./],
    ["It takes ~5 us (~30%), or 3~4 ms for x~i~.", /It takes ~5 us \(~30%\), or 3~4 ms for x~i~\./],
    ["Set $TOOLS/bin:$PATH first.", /Set \$TOOLS\/bin:\$PATH first/],
    ["Set ${A}/lib:${B}, or $HOME$SUFFIX.", /Set \$\{A\}\/lib:\$\{B\}, or \$HOME\$SUFFIX/],
    ['Join "$A"/"$B".', /Join &quot;\$A&quot;\/&quot;\$B&quot;/],
    ["At www.example.org, (www.example.com).", /href="http:\/\/www\.example\.org".*href="http:\/\/www\.example\.com"/],
    ["At https://www.example.org/a.", /href="https:\/\/www\.example\.org\/a"/],
    ["Write to a@example.org.", /href="mailto:a@example\.org"/],
    ["Write to a&#64;example.org.", /href="mailto:a@example\.org"/],
    ["The $n$th, in $\\mu$s.", /<span class="math">n<\/span>th, in <span class="math">\\mu<\/span>s/],
  ];
  for (const [i, { body, html, messages }] of build(cases.map(([body]) => body)).entries()) {
    assert.deepEqual(messages, [], body);
    assert.match(html, cases[i][1], body);
  }
});

test("a summary of plain words reads as the same words do in a paragraph", () => {
  const texts = ["Two  spaces, a dash - and -- more...", "Why? 1. No; yes.", "See www.example.org now"];
  const project = new Project({
    ...Object.fromEntries(texts.map((summary, i) => [`entries/e${i}.md`, entry({ title: "T", summary }, summary)])),
    "templates/entry.html": "<p><%= (...).summary %></p>\n<%= (...).body %>",
  });
  project.ok("build", "--frozen");
  for (const i of texts.keys()) {
    const [summary, body] = project.read(`site/preview/e${i}/index.html`).split("\n");
    assert.equal(summary, body);
  }
});

test("a long page of ordinary technical prose draws no message", () => {
  const [{ messages, html }] = build([fs.readFileSync(`${root}/tests/support/ordinary.md`, "utf8")]);
  assert.deepEqual(messages, []);
  assert.doesNotMatch(html, /<del>/);
});

test("a formula draws a warning exactly when the page's typesetter refuses it", () => {
  const temml = vm.runInNewContext(`${fs.readFileSync(`${root}/node_modules/temml/dist/temml.min.js`)};temml`);
  const typesets = (tex) => {
    try {
      return temml.renderToString(tex, { throwOnError: true }).length > 0;
    } catch {
      return false;
    }
  };
  const formulas = String.raw`
    \frac{b}{t  \frac{b}}{t}  \frac{b}  \frac12  \sqrt  \sqrt[3]{x}  x_  x^{}  a__b  a_b_c  a_b^c_d  a_b^c  {a_b}_c
    a^b^c  x'^2  a_\text{x}_b  a_i b_i  \text{a_b}  \text{a\_b}  \texttt{a^b}  \mathrm{a_b}  \text{a&b}  a&b  a\&b  a#b
    \left(a  a\right)  \left\{a\right.  \left(\frac{a}{b}\right)^2_k  \lceil n/32\rceil  \farc{a}{b}  \Alpha\beta
    \begin{matrix}a&b\\c&d\end{matrix}  \begin{matrix}a  a\end{matrix}  \begin{align}a&b\end{align}  50\%
    \begin{cases}1&\text{if }x\\0&\text{else}\end{cases}  \sum_{k=0}^{n}x_k  \sum\limits_k^n  \operatorname{ulp}(x)
    \def\f{1}\f  \color{#f00}x  \underbrace{a+b}_{c}  i\bmod 32  \text{GB/s}\times 10^{-9}  x_\mathrm{max}^2  é_k`
    .trim()
    .split(/\s{2,}/);
  const built = build(formulas.map((tex) => `$\`${tex}\`$`));
  for (const [i, tex] of formulas.entries()) assert.equal(built[i].messages.length, typesets(tex) ? 0 : 1, tex);
});

test("another generator's way to hold a page back, or to name one, draws a warning", () => {
  const project = new Project({
    "entries/a.md": entry({ title: "A", published: "False" }),
    "entries/b.md": entry({ title: "B", published: "2026-03-01", hidden: "false" }),
    "entries/c.md": entry({ title: "C", published: "false", draft: "true" }),
    "entries/d.markdown": entry({ title: "D" }),
    "entries/e.MDX": entry({ title: "E" }),
    "entries/notes.txt": "Words.",
  });
  const lines = project.ok("build", "--frozen").stderr.trim().split("\n").sort();
  assert.deepEqual(lines.map((line) => line.split(":")[0]), ["entries/a.md", "entries/d.markdown", "entries/e.MDX"]);
  assert.match(lines[0], /:3:1: warning: .*`draft: true`/);
});

const withRawHtml = (body) =>
  new Project({
    "site/site.yaml": "raw_html: true\n",
    "entries/part/a.md": entry({ title: "A" }, body),
    "entries/part/b.md": entry({ title: "B", draft: true }),
    "entries/part/die.svg": "<svg/>",
  });

test("addresses in raw HTML are resolved, copied and checked as Markdown's are", () => {
  const kept = `<a href="#x">x</a> <a href="?x">x</a> <a href='https://example.org/?a&amp;b'>x</a> <img src="data:,x" alt="">`;
  const script = "<script>const tag = '<img src=\"no.svg\">';</script>";
  const project = withRawHtml(`<p><IMG alt="a > b" SRC=die.svg></p>

See <a class="k" href="b.md">one</a>, <a href="../b/">two</a>
and <a href="gone.md">three</a>. ${kept} <!-- <a href="no.md"> -->

${script}`);
  assert.match(project.ok("build", "--frozen").stderr, /^entries\/part\/a.md:8:14: warning: the link `gone.md`[^\n]*\n[^\n]*\n$/);
  const html = project.read("site/preview/part/a/index.html");
  for (const part of ['<IMG alt="a > b" src="../die.svg">', '<a class="k" href="../b/index.html">one', kept, script]) {
    assert.ok(html.includes(part), part);
  }
  assert.match(html, /<a href="..\/b\/index.html">two<\/a>\nand <a >three/);
  assert.ok(project.exists("site/preview/part/die.svg"));
  signBoth(project, "part/a");
  assert.match(refusal(project), /gone\.md/);
  project.edit("entries/part/a.md", "gone.md", "/");
  signBoth(project, "part/a");
  project.ok("publish");
  assert.match(project.read("site/public/part/a/index.html"), /<a class="k" >one<\/a>, <a >two/);
});

test("a srcset that lists several of the project's files draws a warning", () => {
  const project = withRawHtml('<img srcset="die.svg 1x, large.svg 2x">\n\n<img srcset="https://example.org/a.png 2x">');
  assert.match(project.ok("build", "--frozen").stderr, /^entries\/part\/a.md:5:6: warning: .* not checked.*\n.*\n$/);
});

test("a file that raw HTML shows is sealed, and a released seal that lacks it stays intact with a warning", () => {
  const project = withRawHtml('<img src="die.svg" alt="">');
  signBoth(project, "part/a");
  assert.deepEqual(codesOf(project, "part/a", false), []);
  project.write("entries/part/die.svg", "<svg></svg>");
  assert.equal(statusOf(project, "part/a").byline.state, "lapsed");
  project.edit("entries/part/a.md", / {2}files:\n.*\n/, "");
  assert.equal(statusOf(project, "part/a").byline.state, "signed");
  assert.match(project.ok("publish").stderr, /warning: the seal does not cover entries\/part\/die\.svg/);
});

test("a file that raw HTML lacked at the review cannot be added unreviewed", () => {
  for (const [html, name] of [['<img src="late.svg" alt="">', "late.svg"], ['<a href="late.pdf">x</a>', "late.pdf"]]) {
    const project = withRawHtml(html);
    signBoth(project, "part/a");
    assert.equal(statusOf(project, "part/a").byline.state, "signed");
    project.write(`entries/part/${name}`, "Unreviewed.");
    assert.equal(statusOf(project, "part/a").byline.state, "lapsed");
  }
});
