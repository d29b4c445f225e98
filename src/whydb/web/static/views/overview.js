// The overview: rules, decisions, open tasks, hotspots and the index's problems.

import { Breakable, Failure, Pending, useTitle, Warnings } from "../parts/basics.js";
import { Predecessors } from "../parts/chain.js";
import { counted, html, joined } from "../parts/html.js";
import { drawHit, HitItem, List, placeOfProblem, RelatedItem, useLimit } from "../parts/lists.js";
import { useAnswer } from "../state/answers.js";
import { withoutCommands } from "../state/server.js";

export function OverviewView() {
  const limits = {
    rules: useLimit("rules", 12),
    notes: useLimit("notes", 12),
    tasks: useLimit("tasks", 12),
    hotspots: useLimit("hotspots", 8),
    problems: useLimit("problems", 8),
  };
  const answers = {
    status: useAnswer("/api/status"),
    brief: useAnswer("/api/brief", {
      limit: Math.max(limits.rules.value, limits.notes.value, limits.tasks.value),
    }),
    hotspots: useAnswer("/api/report", { kind: "hotspots", limit: limits.hotspots.value }),
    superseded: useAnswer("/page/superseded"),
  };
  useTitle("Overview");
  const missing = Object.values(answers).find((answer) => !answer.data);
  if (missing) return html`<${Pending} answer=${missing} />`;

  const [status, brief, hotspots, { older }] = Object.values(answers).map((answer) => answer.data);
  const counts = ["file", "symbol", "commit", "note"].map((noun) =>
    counted(status[`${noun}s`], noun),
  );
  const drawDecision = (hit) => html`
    <${HitItem} key=${hit.ref} hit=${hit}><${Predecessors} older=${older} of=${hit.ref} /><//>
  `;
  const drawHotspot = (related) => html`
    <${RelatedItem} key=${related.ref} related=${related}>
      <meter value=${related.score} aria-label="Heat" />
    <//>
  `;
  return html`
    <${Failure} error=${Object.values(answers).find((answer) => answer.error)?.error} />
    <${Warnings} of=${[status, brief]} />
    <h1>${status.root.split(/[\\/]/).at(-1)}</h1>
    <p class="soft">${joined(...counts)}</p>
    <div class="columns">
      <div class="stack">
        <${List} title="Rules" items=${brief.rules} total=${brief.totals.rules}
          limit=${limits.rules} draw=${drawHit} />
        <${List} title="Decisions and lessons" items=${brief.notes} total=${brief.totals.notes}
          limit=${limits.notes} draw=${drawDecision}
          nothing="None yet. Press New note, or put a Why: line in a commit message." />
      </div>
      <div class="stack">
        <${List} title="Open tasks" items=${brief.tasks} total=${brief.totals.tasks} limit=${limits.tasks}
          draw=${drawHit} nothing="None. Task notes, unchecked boxes and TODO comments come here." />
      </div>
      <div class="stack">
        <${List} title="Hotspots" items=${hotspots.items} total=${hotspots.totals.items}
          limit=${limits.hotspots} draw=${drawHotspot}
          nothing="None. Large files that change often come here." />
        <${List} title="Index problems" items=${status.problems} limit=${limits.problems}
          draw=${drawProblem} nothing="None. Every file was read." />
      </div>
    </div>
  `;
}

function drawProblem(problem) {
  return html`
    <li>
      <span class="mono"><${Breakable} text=${placeOfProblem(problem)} /></span>
      <div class="soft">${withoutCommands(problem.message)}</div>
    </li>
  `;
}
