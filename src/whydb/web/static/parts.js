// What the views share: requests, elements, hits and the note form. Text never becomes markup.

const token = new URLSearchParams(location.search).get("token");
const byId = (id) => document.getElementById(id);
const STALE = ["broken", "gone", "changed", "uncommitted"];
const OUTDATED = "The note or its code has changed since it was shown, so nothing was written.";

async function request(path, options) {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(path, { headers, ...options }).catch(() => {
    throw new Error("The server does not answer. Run `whydb serve`, and open its new link.");
  });
  const body = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw Object.assign(new Error(body.error), { status: response.status });
  return body;
}

const api = (name, given = {}) => request(`/api/${name}`, { method: "POST", body: JSON.stringify(given) });

function fill(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  element.append(...children.flat(3).filter(Boolean));
  return element;
}

/** h("p.soft", {title: "a"}, ...children); the attributes may be left out. */
function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, rest);
}

function href(ref) {
  const view = /^(note|commit):/.test(ref) ? "item" : "file";
  return `#/${view}?${new URLSearchParams({ ref })}`;
}

const badge = (word) => word && word !== "unpinned" && h(`span.badge.${word}`, word);
const empty = (title, ...advice) => h("div.empty", h("h1", title), advice.map((text) => h("p", text)));
const warnings = (result) => result.warnings.map((text) => h("p.notice", text));

function list(title, items, total, nothing) {
  if (!items.length && !nothing) return null;
  const count = total > items.length && h("span", ` ${items.length} of ${total.toLocaleString()}`);
  return h("section", h("h2", title, count), items.length ? h("ul", items) : h("p.soft", nothing));
}

function hitItem(hit, ...more) {
  const isFile = hit.kind === "file" || hit.kind === "edge";
  const title = hit.symbol || (isFile ? hit.ref : hit.title) || hit.ref;
  const place = hit.id || !hit.path || isFile ? null : `${hit.path}:${hit.line}`;
  const facts = [hit.id && hit.kind, hit.private && "private", place, hit.date, hit.author, hit.via];
  return h(
    "li",
    badge(hit.state),
    h("a.title", { href: href(hit.ref) }, title),
    h("div.soft", [isFile && hit.title, ...facts].filter(Boolean).join(" · ")),
    hit.snippet && hit.snippet !== title && h(hit.symbol == null ? "div" : "div.mono", hit.snippet),
    hit.context && h("div.soft", `Context: ${hit.context.split("\n\n").at(-1)}`),
    more,
  );
}

function relatedItem(each, ...more) {
  const link = h("a.title", { href: href(each.ref) }, each.ref);
  return h("li", more, badge(each.state), link, h("div.soft", each.reasons.slice(0, 2).join("; ")));
}

function say(text) {
  byId("said").textContent = text;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => (byId("said").textContent = ""), 6000);
}

function noteActions(note) {
  const button = (label, name, said) => {
    const failed = (error) => (error.status === 409 ? changed(OUTDATED) : say(error.message));
    const act = () => api(name, { ref: note.id, if_revision: note.revision }).then(() => changed(said), failed);
    return h(name === "confirm" ? "button.first" : "button", { onclick: act }, label);
  };
  const active = note.status === "active";
  const confirmable = active && ["changed", "uncommitted", "unknown"].includes(note.state);
  return h(
    "div.actions",
    confirmable && button("Confirm", "confirm", "Confirmed, and pinned to the code as it is now."),
    h("button", { onclick: () => openForm(note) }, "Edit"),
    active && note.kind === "task" && button("Done", "done", "Done."),
    active && button("Retire", "retire", "Retired. Its file stays."),
  );
}

/** Takes the form's place once a note is saved. Any click, on a link too, closes it. */
function showNeighbours(saved) {
  const items = saved.on_same_code.map((hit) => hitItem(hit));
  const panel = h(
    "div",
    { onclick: () => byId("dialog").close() },
    h("h1", "Saved"),
    h("p.soft", "Retire any of these that your note contradicts."),
    list("Already on this code", items, saved.totals.on_same_code),
    h("div.actions", h("button.first", "Close")),
  );
  byId("dialog").replaceChildren(panel);
}

/** Stamps a new note, or edits `note`. */
function openForm(note, pin = "") {
  const field = (label, tag, name, value, more = {}, ...options) =>
    h("label", label, Object.assign(h(tag, { name, ...more }, options), { value }));
  const held = note?.pins.map((each) => each.ref) ?? [];
  const failure = h("p.notice", { role: "alert", hidden: true });

  async function save(event) {
    event.preventDefault();
    const { pins: written, secret, ...given } = Object.fromEntries(new FormData(event.target));
    const pins = written.split("\n").map((line) => line.trim()).filter(Boolean);
    const added = pins.filter((ref) => !held.includes(ref));
    const drop = held.filter((ref) => !pins.includes(ref));
    let saved;
    try {
      if (note) saved = await api("edit_note", { ref: note.id, if_revision: note.revision, ...given, pins: added, drop });
      else saved = await api("stamp", { ...given, pins, private: Boolean(secret) });
    } catch (error) {
      if (error.status === 409) changed(OUTDATED); // The form stays open, with what was typed.
      const textContent = error.status === 409 ? `${OUTDATED} Copy your text, and open it again.` : error.message;
      return Object.assign(failure, { hidden: false, textContent });
    }
    if (saved.on_same_code.length) showNeighbours(saved);
    else byId("dialog").close();
    changed(note ? "Saved." : "Stamped.");
  }

  const kinds = ["decision", "lesson", "task", "rule"].map((kind) => h("option", kind));
  const form = h(
    "form",
    { onsubmit: save },
    h("h1", note ? "Edit note" : "New note"),
    failure,
    field("Title", "input", "title", note?.title ?? "", { required: true }),
    field("Reasons", "textarea", "body", note?.body ?? "", { rows: 5 }),
    field("Kind", "select", "kind", note?.kind ?? "decision", {}, kinds),
    field("Pins, one to a line", "textarea", "pins", held.join("\n") || pin, { placeholder: "path::Class.method" }),
    !note && h("label.inline", h("input", { type: "checkbox", name: "secret" }), "Private: keep it out of git"),
    h(
      "div.actions",
      h("button.first", "Save"),
      h("button", { type: "button", onclick: () => byId("dialog").close() }, "Cancel"),
    ),
  );
  byId("dialog").replaceChildren(form);
  byId("dialog").showModal();
}
