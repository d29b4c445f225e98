// The blast radius of a file, as a graph, and the files that go with it.

import { Failure, PendingPart, Warnings } from "../../parts/basics.js";
import { html } from "../../parts/html.js";
import { Count, drawRelated, List, LONGEST_LIST, More, useLimit } from "../../parts/lists.js";
import { fullPath, hrefOfRef, refInFile } from "../../state/address.js";
import { useAnswer } from "../../state/answers.js";
import { useRemembered } from "../../state/places.js";

const LEGEND = "The grey ones depend on it through another.";
const FIRST_INDIRECT = 2;
const ROW = 24; // All sizes are in the graph's own units.
const WIDTH = 340;
const LEFT_OF_LEVEL = [9, 44, 68];
const CHARACTER = 6.9;

export function BlastPanel({ path }) {
  const limits = {
    blast: useLimit("blast", 10),
    tests: useLimit("tests", 5),
    companions: useLimit("companions", 5),
    imports: useLimit("imports", 5),
  };
  const limit = Math.max(...Object.values(limits).map((each) => each.value));
  const answer = useAnswer("/api/brief", { refs: [refInFile(path)], limit });
  const impact = useAnswer("/api/impact", { refs: [refInFile(path)], limit: LONGEST_LIST });
  const brief = answer.data;
  if (!brief || !impact.data) return html`<${PendingPart} answer=${brief ? impact : answer} />`;

  const inFull = (file) => ({ ...file, path: fullPath(file) });
  const direct = brief.blast.slice(0, limits.blast.value).map(inFull);
  const list = (name, title) => html`
    <${List} title=${title} items=${brief[name]} total=${brief.totals[name]}
      limit=${limits[name]} draw=${drawRelated} />
  `;
  return html`
    <${Failure} error=${answer.error} />
    <${Warnings} of=${[impact.data]} />
    <section class="list">
      <h2>Depend on this file directly <${Count} shown=${direct.length} total=${brief.totals.blast} /></h2>
      <p class="soft">${direct.length ? LEGEND : "Tests aside, nothing in the project is known to."}</p>
      ${direct.length > 0 && html`<${Graph} direct=${direct} affected=${impact.data.files.map(inFull)} />`}
      <${More} shown=${direct.length} total=${brief.totals.blast} limit=${limits.blast} what="Dependents" />
    </section>
    ${list("tests", "Tests to run")}
    ${list("companions", "Usually changes with")}
    ${list("imports", "Leans on")}
  `;
}

/** A tree that grows to the right: the file, what depends on it, and what depends on those. */
function Graph({ direct, affected }) {
  const [opened, setOpened] = useRemembered("opened in the graph", []);
  const nodes = [];
  const add = (node) => nodes[nodes.push({ ...node, y: (nodes.length + 0.5) * ROW }) - 1];
  for (const file of direct) {
    const parent = add({ file, level: 1 });
    const indirect = affected.filter((each) => each.via === file.path);
    const shown = opened.includes(file.path) ? indirect : indirect.slice(0, FIRST_INDIRECT);
    for (const each of shown) add({ file: each, level: 2, parent });
    if (shown.length < indirect.length)
      add({ hidden: indirect.length - shown.length, level: 2, parent });
  }
  const root = { level: 0, y: Math.min(nodes.length * ROW, 8 * ROW) / 2 };

  function drawEdge(node) {
    const from = node.parent ?? root;
    const [x1, x2] = [LEFT_OF_LEVEL[from.level], LEFT_OF_LEVEL[node.level]];
    const bend = node.parent ? `${x1} ${node.y} ${x1}` : `${x2 - 12} ${from.y} ${x1 + 8}`;
    return html`<path d="M${x1} ${from.y} C${bend} ${node.y} ${x2} ${node.y}" />`;
  }

  function drawNode({ file, hidden, level, parent, y }) {
    const x = LEFT_OF_LEVEL[level];
    if (hidden) {
      const open = (event) => {
        event.preventDefault();
        setOpened([...opened, parent.file.path]);
      };
      return html`
        <a href="#" role="button" onClick=${open}><text x=${x + 2} y=${y + 4}>${hidden} more</text></a>
      `;
    }
    const room = Math.floor((WIDTH - x - 10) / CHARACTER);
    const label = file.path.length > room ? `…${file.path.slice(1 - room)}` : file.path;
    return html`
      <a href=${hrefOfRef(file.ref, { match: file.line })} class=${parent ? "indirect" : null}>
        <title>${`${file.path}: ${file.reasons.join("; ")}`}</title>
        <circle cx=${x} cy=${y} r=${2.5 + 3.5 * file.score} />
        <text x=${x + 10} y=${y + 4}>${label}</text>
      </a>
    `;
  }

  return html`
    <svg class="graph" viewBox="0 0 ${WIDTH} ${nodes.length * ROW}" role="group" aria-label="Blast radius">
      <g>${nodes.map(drawEdge)}</g>
      <g>${nodes.map(drawNode)}</g>
      <circle class="root" cx=${LEFT_OF_LEVEL[0]} cy=${root.y} r="7" />
    </svg>
  `;
}
