// A file: its code with a margin, or the rendered document, and the panel beside it.

import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { isShortcut } from "../../keyboard.js";
import { Failure, Pending, useTitle, Warnings } from "../../parts/basics.js";
import { classes, html } from "../../parts/html.js";
import { useLimit } from "../../parts/lists.js";
import { Rendered } from "../../parts/rendered.js";
import { amend, href, redirect, refInFile } from "../../state/address.js";
import { nextFrame, useAnswer } from "../../state/answers.js";
import { say } from "../../state/messages.js";
import { Breadcrumbs } from "../folder.js";
import { BlastPanel } from "./blast.js";
import { Code } from "./code.js";
import { linesOnScreen, parseRange, rangeBetween, spellRange } from "./lines.js";
import { Margin } from "./margin.js";
import { NamePanel } from "./name.js";
import { NotesPanel, OutlinePanel, Panel, PANELS } from "./panel.js";
import { showMark, useFollowingEdits, useOffers, useReturnToLines } from "./reading.js";
import { WhyPanel } from "./why.js";

const HAS_ROOM_FOR_PANEL = matchMedia("(min-width: 1101px)"); // As in file.css.

/**
 * Its parameters: `ref`; the chosen `lines`, which win over the ref's; the chosen `name` and its
 * `nth`; the line of a search's `match` and its `words`; the `panel`; and `source`.
 */
export function FileView({ given, isReturn }) {
  const answer = useAnswer("/page/file", { ref: refInFile(given.ref ?? "") });
  const file = answer.data;
  useTitle(file?.ref);
  useLayoutEffect(() => {
    if (file?.folder != null) redirect(href("files", { path: file.folder }));
    if (file?.moved_from) {
      amend({ ref: file.ref });
      say(`${file.moved_from} has moved to ${file.path}.`);
    }
  }, [file]);
  if (!file?.path) return html`<${Pending} answer=${answer} />`;
  return html`<${OpenFile} file=${file} error=${answer.error} given=${given} isReturn=${isReturn} />`;
}

function OpenFile({ file, error, given, isReturn }) {
  const chosen = parseRange(given.lines) ?? (file.marked && rangeBetween(...file.marked));
  const isChosenByLines =
    chosen && (given.lines || file.ref === `${file.path}:${spellRange(chosen)}`);
  const match = Number(given.match) || null;
  const isRendered = file.rendered && !given.source;
  const firstPanel = useRef(HAS_ROOM_FOR_PANEL.matches ? defaultPanel(file) : null).current;
  const panel = given.panel ? Object.keys(PANELS).find((name) => name === given.panel) : firstPanel;
  const margin = useMargin(file);

  useLayoutEffect(() => {
    if (!isReturn) showMark();
  }, []);
  useFollowingEdits(file, { chosenLines: isChosenByLines && chosen, match });
  useReturnToLines(file, { chosenLines: isChosenByLines && chosen, match });
  const offered = useOffers(file, chosen, match);
  useLineKeys(chosen, isRendered ? 0 : file.lines.length, { choose, panel });

  async function choose(range, { isFinal, inPanel = "why", name = null, nth = null }) {
    amend({ lines: spellRange(range), match: null, name, nth, ...(isFinal && { panel: inPanel }) });
    await nextFrame(); // The panel may now cover the line.
    if (isFinal)
      document
        .querySelector(`.row[data-line="${range.first}"] .number`)
        ?.scrollIntoView({ block: "nearest" });
  }
  const chooseName = ({ line, name, nth }) =>
    choose(rangeBetween(line, line), { isFinal: true, inPanel: "name", name, nth });
  const chooseEntries = (line) =>
    choose(rangeBetween(line, line), { isFinal: true, inPanel: "notes" });

  const subject = given.lines && chosen ? `${file.path}:${spellRange(chosen)}` : file.ref;
  const contentOfPanel = {
    why: () => html`
      <${WhyPanel} key=${subject} subject=${subject} label=${labelOf(subject, file.path)} path=${file.path} />
    `,
    name: () => html`
      <${NamePanel} file=${file} line=${chosen?.first} name=${given.name} nth=${Number(given.nth) || 0}
        onName=${chooseName} />
    `,
    notes: () =>
      html`<${NotesPanel} entries=${margin.entries} line=${chosen?.first} path=${file.path} />`,
    blast: () => html`<${BlastPanel} path=${file.path} />`,
    outline: () => html`<${OutlinePanel} parts=${file.parts} current=${offered} />`,
  };
  const line = match ?? chosen?.first;
  const renderedDocument = useMemo(
    () =>
      file.rendered &&
      html`<${Rendered} contents=${file.rendered} line=${line} words=${given.words} />`,
    [file.rendered, line, given.words],
  );
  const code = html`
    <div class="with-margin">
      ${file.lines.length === 0 && html`<p class="loading">The file is empty.</p>`}
      ${
        file.lines.length > 0 &&
        html`
        <${Code} file=${file} chosen=${chosen} match=${match} name=${given.name}
          onChoose=${choose} onName=${chooseName} />
      `
      }
      <${Margin} entries=${margin.entries} file=${file} onMore=${chooseEntries} />
    </div>
  `;
  const drawPanel = () => html`
    <${Panel} name=${panel} subject=${subject} onClose=${() => amend({ panel: "none" })}>
      ${contentOfPanel[panel]()}
    <//>
  `;
  return html`
    <div class=${classes("file", panel && "with-panel", (error || margin.error) && "outdated")}>
      <${FileBar} file=${file} offered=${offered} panel=${panel}
        isRendered=${isRendered} entries=${margin.entries} />
      <div class="reading">
        ${isRendered ? html`<article class="document">${renderedDocument}</article>` : code}
        <div class="remarks">
          <${Failure} error=${error ?? margin.error} />
          <${Warnings} of=${[file, ...margin.answers]} />
          ${(!isRendered || panel === "notes") && margin.more}
        </div>
      </div>
      ${panel && drawPanel()}
    </div>
  `;
}

function defaultPanel(file) {
  if (file.rendered) return "outline";
  return file.marked ? "why" : "blast";
}

function labelOf(subject, path) {
  const part = subject.slice(path.length);
  if (!part) return "this file";
  if (/^:\d/.test(part))
    return `${part.includes("-") ? "lines" : "line"} ${part.slice(1).replace("-", "–")}`;
  return html`<code>${part.replace(/^(::|#)/, "")}</code>`;
}

/** The commits may take seconds, so the notes are asked for apart. */
function useMargin(file) {
  const limit = useLimit("functions", 200);
  const commitLimit = useLimit("commits of the file", 3);
  const quick = useAnswer("/page/margins", { ref: refInFile(file.path), commits: false });
  const slow = useAnswer(
    "/page/margins",
    { ref: refInFile(file.path), limit: limit.value, file_commits: commitLimit.value },
    { isAside: true },
  );
  const lineOf = (entry) =>
    entry.symbol ? file.parts.find((part) => part.name === entry.symbol)?.line : entry.line;
  const commits = (slow.data?.margins ?? []).filter((entry) => entry.hit.kind === "commit");
  const placed = commits
    .map((entry) => ({ ...entry, line: lineOf(entry) }))
    .filter((entry) => entry.line);
  const { functions = 0, file_commits: ofFile = 0 } = slow.data?.totals ?? {};
  const cut = (text, { raise }) => html`
    <p class="notice">${text} <button class="more" onClick=${raise}>Show more</button></p>
  `;
  return {
    entries: [...(quick.data?.margins ?? []), ...placed],
    answers: [quick.data, slow.data],
    error: quick.error ?? slow.error,
    more: [
      functions > limit.value &&
        cut(`The margin has the commits of ${limit.value} of ${functions} functions.`, limit),
      ofFile > commits.length &&
        cut(`The margin has ${commits.length} of ${ofFile} commits.`, commitLimit),
    ],
  };
}

/** `j` and `k` choose the next line or the one before, and with Shift extend the choice. */
function useLineKeys(chosen, lineCount, { choose, panel }) {
  useEffect(() => {
    function onKey(event) {
      if (!isShortcut(event)) return;
      if (event.key === "Escape" && panel) amend({ panel: "none" });
      const step = { j: 1, k: -1 }[event.key.toLowerCase()];
      if (!step || !lineCount || event.target.closest(".panel")) return;
      event.preventDefault();
      const onScreen = linesOnScreen();
      const isSeen = chosen && chosen.last >= onScreen.first && chosen.first <= onScreen.last;
      const from = event.shiftKey ? chosen?.last : chosen?.first;
      const line = Math.max(1, Math.min(isSeen ? from + step : onScreen.first, lineCount));
      const range = rangeBetween(isSeen && event.shiftKey ? chosen.first : line, line);
      choose(range, { isFinal: true, inPanel: panel === "name" ? "name" : "why" });
    }
    addEventListener("keydown", onKey, { capture: true });
    return () => removeEventListener("keydown", onKey, { capture: true });
  });
}

function FileBar({ file, offered, panel, isRendered, entries }) {
  const part = file.parts.find((each) => each.ref === offered);
  const notes = new Set(
    entries.filter((entry) => entry.hit.kind !== "commit").map((entry) => entry.hit.ref),
  ).size;
  const names = Object.keys(PANELS).filter((name) => name !== "name" || file.has_code_map);
  const drawTab = (name) => html`
    <button id="panel-${name}" aria-pressed=${name === panel}
      onClick=${() => amend({ panel: name === panel ? "none" : name })}>
      ${PANELS[name]}${name === "notes" && notes > 0 && html` <span class="count">${notes}</span>`}
    </button>
  `;
  async function toggleSource() {
    amend({ source: isRendered ? "1" : null });
    await nextFrame();
    showMark();
  }
  const source = html`
    <button id="source" aria-pressed=${!isRendered} onClick=${toggleSource}>Source</button>
  `;
  return html`
    <div class="file-bar">
      <h1 class="path" title=${file.path}><${Breadcrumbs} path=${file.path} /></h1>
      <span class="soft on-screen">${part?.name}</span>
      <div class="tabs" role="group" aria-label="Panels">
        ${file.rendered && source}
        ${names.map(drawTab)}
      </div>
    </div>
  `;
}
