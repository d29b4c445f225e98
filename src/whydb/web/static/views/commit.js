// The page of a commit: its message, and each file with its diff.

import {
  Failure,
  Loading,
  Pending,
  RefLink,
  useTitle,
  Warnings,
  WebLink,
} from "../parts/basics.js";
import { Diff } from "../parts/diff.js";
import { counted, html, joined } from "../parts/html.js";
import { Count, More, useLimit } from "../parts/lists.js";
import { hrefOfRef } from "../state/address.js";
import { useAnswer } from "../state/answers.js";
import { useRemembered } from "../state/places.js";

const FIRST_LINES = 300;
const OF_A_MERGE = "This is a merge. It is compared with its first parent.";

/** With `given.path`, the file that the reader came from stands first. */
export function CommitView({ given }) {
  const answer = useAnswer("/page/commit", { ref: given.ref });
  const limit = useLimit("files", 40);
  useTitle(answer.data?.commit.title);
  if (!answer.data) return html`<${Pending} answer=${answer} />`;

  const { commit, sha, message, parents, files } = answer.data;
  const isOrigin = (file) => Boolean(given.path) && file.path_now === given.path;
  const shown = files
    .toSorted((one, other) => isOrigin(other) - isOrigin(one))
    .slice(0, limit.value);
  const drawFile = (file) => html`
    <${ChangedFile} key=${file.path} commit=${commit} first=${file} isWanted=${isOrigin(file)} />
  `;
  const drawParent = (ref) =>
    html` <a class="mono" href=${hrefOfRef(ref)}>${ref.split("commit:").at(-1)}</a>`;
  return html`
    <${Failure} error=${answer.error} />
    <${Warnings} of=${[answer.data]} />
    <div class="stack">
      <article class="commit">
        <h1>${commit.title}</h1>
        <p class="soft">
          ${joined(commit.author, commit.date)} · <span class="mono">${sha.slice(0, 10)}</span>
          ${parents.length > 0 && html` · after${parents.map(drawParent)}`}
          ${commit.links.map((url) => html` · <${WebLink} url=${url} />`)}
        </p>
        ${message && html`<p class="written">${message}</p>`}
        ${parents.length > 1 && html`<p class="soft">${OF_A_MERGE}</p>`}
      </article>
      <h2>Changed files <${Count} shown=${shown.length} total=${files.length} /></h2>
      <div class="stack">${shown.map(drawFile)}</div>
      <${More} shown=${shown.length} total=${files.length} limit=${limit} what="Changed files" />
    </div>
  `;
}

/** `first` is the file as the commit's answer had it, which may lack all or part of its diff. */
function ChangedFile({ commit, first, isWanted }) {
  const lacksDiff = (each) => !each.omission && (each.lines === null || each.lines_cut > 0);
  const [isOpened, setOpened] = useRemembered(
    `diff of ${first.path}`,
    isWanted && first.lines === null,
  );
  const alone = useAnswer(
    "/page/commit",
    isOpened && lacksDiff(first) ? { ref: commit.ref, path: first.path } : null,
  );
  const file = alone.data?.files.find((each) => each.path === first.path) ?? first;
  const lines = isOpened ? file.lines : file.lines?.slice(0, FIRST_LINES);
  const linesLeft = (file.lines?.length ?? 0) - (lines?.length ?? 0) + file.lines_cut;
  const rest = counted(linesLeft, "more line");
  const opener = html`
    <button class="more" onClick=${() => setOpened(true)}>Show ${lines ? rest : "the diff"}</button>
  `;
  const isTooLong = isOpened && !alone.isLoading && linesLeft > 0;
  const facts = joined(
    file.old_path ? `renamed from ${file.old_path}` : file.change,
    file.path_now && file.path_now !== file.path && `now ${file.path_now}`,
    !file.path_now && file.change !== "deleted" && "not in the index today",
  );
  return html`
    <section class="changed-file">
      <h3>
        <${RefLink} to=${file.path_now} text=${file.path} isTitle />
        <span class="soft">${facts}</span>
      </h3>
      ${lines?.length > 0 && html`<${Diff} lines=${lines} />`}
      ${file.omission && html`<p class="soft">${file.omission}</p>`}
      <${Failure} error=${alone.error} />
      ${alone.isLoading && html`<${Loading} />`}
      ${!isOpened && (lacksDiff(file) || linesLeft > 0) && opener}
      ${isTooLong && html`<p class="soft">${rest} would be too much to show.</p>`}
    </section>
  `;
}
