// The project's files, a folder at a time.

import { Badge, Failure, Pending, useTitle, Warnings } from "../parts/basics.js";
import { counted, html, joined } from "../parts/html.js";
import { List, useLimit } from "../parts/lists.js";
import { href, hrefOfRef } from "../state/address.js";
import { useAnswer } from "../state/answers.js";
import { workspace } from "../state/server.js";

export function FolderView({ given }) {
  const path = given.path ?? "";
  const answer = useAnswer("/page/folder", { path });
  const limit = useLimit("entries", 300);
  useTitle(path || "Files");
  if (!answer.data) return html`<${Pending} answer=${answer} />`;
  return html`
    <div class="narrow">
      <${Failure} error=${answer.error} />
      <${Warnings} of=${[answer.data]} />
      <h1 class="path"><${Breadcrumbs} path=${answer.data.path} /></h1>
      <${List} title="Indexed files and folders" items=${answer.data.entries} limit=${limit}
        draw=${drawEntry} nothing="No file is indexed." />
    </div>
  `;
}

/** A path whose folders are links. */
export function Breadcrumbs({ path }) {
  const project = workspace.value.root.split(/[\\/]/).at(-1);
  const names = path.match(/whydb:\/\/[^/]+|[^/]+/g) ?? [];
  const drawFolder = (name, depth) => {
    const target = href("files", { path: names.slice(0, depth).join("/") });
    return html`${depth > 0 && " / "}<a href=${target}>${name}</a>`;
  };
  return html`
    <span class="folders">${[project, ...names].slice(0, -1).map(drawFolder)}</span>
    ${names.length > 0 && html`<span class="last-slash"> / </span>`}
    <span class="own-name">${names.at(-1) ?? project}</span>
  `;
}

function drawEntry(entry) {
  const isFolder = entry.files !== null;
  const target = isFolder ? href("files", { path: entry.path }) : hrefOfRef(entry.path);
  const size = isFolder ? counted(entry.files, "file") : counted(entry.lines, "line");
  return html`
    <li key=${entry.path} class="entry">
      <a class="title mono" href=${target}>${entry.name}${isFolder && "/"}</a>
      <span class="soft">
        <${Badge} word=${entry.state} />${joined(entry.notes && counted(entry.notes, "note"), size)}
      </span>
    </li>
  `;
}
