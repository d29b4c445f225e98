// The frame of the page, and the view that the address names.

import { render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { guardOpenDraft, newNote } from "./form/drafts.js";
import { NoteDialogs } from "./form/form.js";
import { listenToKeys } from "./keyboard.js";
import { dropSecondClicks } from "./mouse.js";
import { Empty } from "./parts/basics.js";
import { html } from "./parts/html.js";
import { address, amend, followHistory, go, href, kindOfItem } from "./state/address.js";
import { useAnswer } from "./state/answers.js";
import { message } from "./state/messages.js";
import { beginVisit, searchText } from "./state/places.js";
import { watchWorkspace, workspace } from "./state/server.js";
import { useStore } from "./state/store.js";
import { CommitView } from "./views/commit.js";
import { DriftView, lengthOfQueue } from "./views/drift.js";
import { FileView } from "./views/file/view.js";
import { FolderView } from "./views/folder.js";
import { NoteView } from "./views/note.js";
import { NotesView } from "./views/notes.js";
import { OverviewView } from "./views/overview.js";
import { SearchView } from "./views/search.js";

const OUT_OF_DATE = "What you see may be out of date.";

const VIEWS = {
  overview: OverviewView,
  search: SearchView,
  files: FolderView,
  file: FileView,
  notes: NotesView,
  drift: DriftView,
  item: (properties) => {
    const View = kindOfItem(properties.given.ref) === "commit" ? CommitView : NoteView;
    return html`<${View} ...${properties} />`;
  },
};

function App() {
  const { root, trouble } = useStore(workspace) ?? {};
  if (root) return html`<${Frame} trouble=${trouble} />`;
  return (
    trouble && html`<main><${Empty} title="whydb cannot read this project">${trouble}<//></main>`
  );
}

function Frame({ trouble }) {
  const { view, given, visit, isReturn } = useStore(address);
  const queue = useAnswer("/page/queue", { cards: false }, { isAside: true });
  const isForBadge = view !== "drift"; // Finding them may take seconds, and the view comes first.
  const references = useAnswer(
    "/page/references",
    {},
    { isAside: isForBadge, isPaced: isForBadge, delayMs: isForBadge ? 600 : 0 },
  );
  const main = useRef(null);
  useLayoutEffect(() => {
    if (document.activeElement.id !== "query") main.current.focus({ preventScroll: true });
  }, [visit]);

  const View = Object.hasOwn(VIEWS, view) ? VIEWS[view] : OverviewView;
  return html`
    <${Header} view=${view} waiting=${lengthOfQueue(queue.data, references.data)}
      isCounting=${references.isLoading} />
    <main id="view" ref=${main} tabindex="-1" class=${trouble ? "outdated" : null}>
      <${View} key=${visit} given=${given} isReturn=${isReturn} references=${references} />
    </main>
    <footer>
      ${trouble && html`<p class="notice failure" role="alert">${trouble} ${OUT_OF_DATE}</p>`}
      <${Message} />
    </footer>
    <${NoteDialogs} />
  `;
}

function Header({ view, waiting, isCounting }) {
  const text = useStore(searchText);
  function onInput(event) {
    const q = event.target.value;
    if (address.value.view === "search") amend({ q });
    else go(href("search", { q }));
    searchText.set(q);
  }
  const count = html` <span id="stale" class="badge changed">${waiting}${isCounting && "…"}</span>`;
  const link = (name, label, badge) => html`
    <a href=${href(name)} aria-current=${view === name ? "page" : null}>${label}${badge}</a>
  `;
  return html`
    <header>
      <a class="brand" href=${href("overview")}>whydb</a>
      <input id="query" type="search" aria-label="Search" autocomplete="off" spellcheck=${false}
        placeholder="Ask a question, or name a symbol  ( / )" value=${text} onInput=${onInput} />
      <nav aria-label="Views">
        ${link("overview", "Overview")} ${link("files", "Files")} ${link("notes", "Notes")}
        ${link("drift", "Drift", waiting > 0 && count)}
        <button onClick=${newNote}>New note</button>
      </nav>
    </header>
  `;
}

function Message() {
  const said = useStore(message);
  function undo() {
    message.set(null);
    said.undo();
  }
  const button = said?.undo && html`<button onClick=${undo}>Undo</button>`;
  return html`<div role="status">${said && html`<p class="message">${said.text} ${button}</p>`}</div>`;
}

let lastVisit = null;
address.subscribe(({ view, given, visit, isReturn }) => {
  if (visit === lastVisit) return;
  lastVisit = visit;
  beginVisit(visit);
  if (view === "search") searchText.set(given.q ?? "");
  if (!isReturn) scrollTo(0, 0);
});
followHistory();
listenToKeys();
dropSecondClicks();
guardOpenDraft();
watchWorkspace();
render(html`<${App} />`, document.body);
