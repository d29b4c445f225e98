// The file view: its code, a margin of notes and commits, and its blast radius.

async function fileView(given) {
  const ref = given.get("ref") ?? "";
  const query = new URLSearchParams({ ref });
  const file = await request(`/page/file?${query}`);
  const [brief, impact] = await Promise.all([
    api("brief", { refs: [file.path], limit: 12 }),
    api("impact", { refs: [file.path], limit: 400 }),
  ]);
  const [first, last] = file.marked ?? [0, 0];
  const rows = file.lines.map((pieces, index) =>
    h(
      first <= index + 1 && index + 1 <= last ? "div.row.marked" : "div.row",
      h("a", { href: href(`${file.path}:${index + 1}`), tabindex: -1 }, String(index + 1)),
      h("code", pieces.map(([colour, text]) => (colour ? h(`span.${colour}`, text) : text))),
      h("div.margin"),
    ),
  );
  // A file's history may have to be read first, so the margin comes after the code.
  request(`/page/margins?${query}`).then(
    ({ margins }) => fillMargin(rows, margins),
    (error) => say(error.message),
  );
  const some = (name) => brief[name].slice(0, 5).map((each) => relatedItem(each));
  return [
    h("h1", file.path),
    h("p.soft", [brief.summary, brief.context].filter(Boolean).join(" · ")),
    h(
      "div.file",
      h("section.code.mono", { "aria-label": "Code" }, rows.length ? rows : h("p.soft", "The file is empty.")),
      h(
        "aside.stack",
        h("section", h("h2", "Blast radius"), h("p.mono", file.path), blastGraph(brief, impact)),
        list("Tests to run", some("tests"), brief.totals.tests),
        list("Usually changes with", some("companions"), brief.totals.companions),
        list("Leans on", some("imports"), brief.totals.imports),
      ),
    ),
  ];
}

/** An entry hangs beside the lines below it, and pushes them down only where it has no room. */
function fillMargin(rows, margins) {
  const cells = [...new Set(margins.map(({ line }) => line))].filter((line) => rows[line - 1]).sort((a, b) => a - b);
  for (const { line, hit } of margins) rows[line - 1]?.lastChild.append(marginItem(hit));
  const roomy = cells.filter((line, at) => {
    const free = (cells[at + 1] ?? rows.length) - line;
    return rows[line - 1].lastChild.offsetHeight < free * 18;
  });
  for (const line of roomy) rows[line - 1].lastChild.classList.add("floats");
}

function marginItem(hit) {
  const link = { href: href(hit.ref), title: hit.title };
  if (hit.kind === "commit") return h("a.commit", link, `${hit.date.slice(0, 7)} ${hit.title}`);
  return h("div.note", badge(hit.state), h("a", link, hit.title), hit.id && h("div.soft", hit.snippet));
}

/** A tree that grows rightward: the file, what depends on it, and what depends on those. */
function blastGraph(brief, impact) {
  const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
  const nodes = [];
  for (const near of brief.blast.slice(0, 8)) {
    const parent = { ...near, level: 1, row: nodes.length };
    const beyond = impact.files.filter((far) => far.via === near.path);
    nodes.push(parent);
    for (const far of beyond.slice(0, 2)) nodes.push({ ...far, level: 2, row: nodes.length, parent, kind: "far" });
  }
  for (const test of brief.tests.slice(0, 3)) nodes.push({ ...test, level: 1, row: nodes.length, kind: "test" });
  if (!nodes.length) return h("p.soft", "Nothing in the project is known to depend on this file.");

  const root = { level: 0, row: (nodes.length - 1) / 2 };
  const [x, y] = [(node) => [8, 58, 84][node.level], (node) => 12 + node.row * 21];
  const short = (path, most) => (path.length > most ? `…${path.slice(1 - most)}` : path);
  const edges = nodes.map((node) => {
    const from = node.parent ?? root;
    const bend = node.parent ? `${x(from)} ${y(node)} ${x(from)}` : `36 ${y(from)} 26`;
    return svg("path", { d: `M${x(from)} ${y(from)} C${bend} ${y(node)} ${x(node)} ${y(node)}` });
  });
  const marks = nodes.map((node) =>
    svg(
      "a",
      { href: href(node.ref), class: node.kind },
      svg("title", {}, `${node.path}: ${node.reasons.join("; ")}`),
      svg("circle", { cx: x(node), cy: y(node), r: 2 + 4 * node.score }),
      svg("text", { x: x(node) + 10, y: y(node) + 4 }, short(node.path, node.parent ? 30 : 34)),
    ),
  );
  const size = { viewBox: `0 0 310 ${nodes.length * 21 + 4}`, role: "group", "aria-label": "Blast radius" };
  return [
    svg("svg", size, edges, marks, svg("circle", { class: "root", cx: x(root), cy: y(root), r: 7 })),
    h("p.soft", `${brief.totals.blast} direct dependents. Grey: one step further. Green: tests.`),
  ];
}
