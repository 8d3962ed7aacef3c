// Keeps the address, the form and the odds in step. The part of the address after # is the whole fight.

const PAUSE = 250; // milliseconds without typing, before the engine is asked
const OUTCOMES = ["attacker_wins", "defender_wins", "both_down", "both_standing"];
const INCOMPLETE = "This link is incomplete: its end was cut off. Ask for it again, or set up a fight yourself.";

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Catalogue} */
const catalogue = JSON.parse(part("catalogue").textContent ?? "");
const firstLink = String(new URLSearchParams(catalogue.games[0].link));
const engine = new Engine(sayBusy, (cause) => rest(`The engine stopped, or this browser can't run it. ${cause}`, true));
const form = new Form(new URLSearchParams(), changed);
/** @type {Map<string, URLSearchParams>} The fight as it was left in each game. */
const left = new Map();
/** @type {Set<string>} The headings in the answer that the reader has opened. */
const unfolded = new Set();
/** @type {Answer | undefined} */
let answer;
/** @type {Field[]} */
let rolled = [];
let lastTypedIn = "";
let pause = 0;

const currentGame = () => catalogue.games.find(({ name }) => name === form.link.get("game"));

/** It begins with `v` and ends with `end`, so that one that is cut short can be told. The first links had neither. */
const address = () => `${location.href.split("#")[0]}#v=2&${form.link}&end=1`;

function followAddress() {
  const link = new URLSearchParams(location.hash.slice(1));
  const whole = link.has("v") ? link.get("end") === "1" : link.has("game") && link.has("d.name");
  link.delete("v");
  link.delete("end");
  form.link = new URLSearchParams(whole ? link : firstLink);
  lastTypedIn = "";
  rolled = [];
  draw();
  ask(0);
  if (whole || !location.hash) return;
  show({ html: `<p class="problem">${INCOMPLETE}</p>`, summary: INCOMPLETE, rows: [], posts: {}, fields: [] });
  rest();
}

/** Typing on in one field makes no further step for Back. @param {boolean} redraw */
function changed(redraw, typedIn = "") {
  ask(typedIn ? PAUSE : 0);
  if (redraw) draw();
  history[typedIn && typedIn === lastTypedIn ? "replaceState" : "pushState"](null, "", address());
  lastTypedIn = typedIn;
}

/** @param {() => void} drawing */
function keepingFocus(drawing) {
  const focused = document.activeElement?.id;
  drawing();
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function draw() {
  const game = currentGame();
  const choices = catalogue.games.map(({ name, title }) => new Option(title, name));
  const games = form.select("game", "Game", form.link.get("game") ?? "", choices, (name) => {
    left.set(game?.name ?? "", form.link);
    form.link = left.get(name) ?? new URLSearchParams(catalogue.games.find((each) => each.name === name)?.link);
  });
  keepingFocus(() => {
    part("question").replaceChildren(games, ...(game ? question(game) : []));
    part("attackers").replaceChildren(...(game ? side(game, "a", "Attacker") : []));
    part("defenders").replaceChildren(...(game ? side(game, "d", "Defender") : []));
    drawRolled();
  });
  part("kit-row").hidden = !game?.kitExample;
  part("kit").placeholder = game?.kitExample ?? "";
}

function drawRolled() {
  const legend = make("legend", {}, "The hits in hand, after any parries");
  part("rolled").replaceChildren(...(rolled.length ? [make("fieldset", {}, legend, form.fields(rolled))] : []));
}

/** @param {Game} game */
function currentQuestion(game) {
  return game.questions.find(({ name }) => name === form.link.get("ask")) ?? game.questions[0];
}

/** @param {Game} game */
function question(game) {
  const { name, rules, fields } = currentQuestion(game);
  const choices = game.questions.map((each) => new Option(each.title, each.name));
  const picker = form.select("ask", "Question", form.link.get("ask") ?? name, choices, (picked) => {
    form.link.set("ask", picked);
    const able = currentQuestion(game).rules;
    if (!able.choices.some(([each]) => each === form.link.get("rules"))) form.link.set("rules", able.usual);
  });
  const options = new Map(Object.entries(game.options)).get(form.link.get("rules") ?? rules.usual) ?? [];
  return [
    picker,
    form.fields([rules, ...fields]),
    form.folded("options", "This rule's options", form.fields(options, "", "explained")),
  ];
}

/** One fighter or, if the question counts them, several. @param {Game} game @param {string} letter @param {string} title */
function side(game, letter, title) {
  const counter = currentQuestion(game).fields.find(({ key }) => key === `${letter}_count`);
  const count = counter ? Math.min(Number(form.link.get(counter.key) ?? counter.usual), counter.choices.length) : 1;
  const panels = [form.fighter(game, `${letter}.`, title)];
  for (let number = 2; number <= count; number++) {
    panels.push(form.fighter(game, `${letter}${number}.`, `${title} ${number}`, true));
  }
  return panels;
}

/** Takes the old odds away at once. @param {number} delay */
function ask(delay) {
  clearTimeout(pause);
  engine.forget("answer");
  if (String(form.link) === firstLink) {
    show(catalogue.first);
    return rest();
  }
  show(undefined);
  part("stop").hidden = false;
  part("resume").hidden = true;
  sayBusy();
  const link = Object.fromEntries(form.link);
  pause = setTimeout(() => engine.call("answer", [link], show, () => rest()), delay);
}

function sayBusy() {
  if (part("stop").hidden) return;
  part("status").textContent = engine.loadTime ? "Working it out…" : "Loading the engine…";
  part("answer").ariaBusy = "true";
}

function rest(status = "", unfinished = false) {
  const hadFocus = document.activeElement === part("stop");
  part("stop").hidden = true;
  part("resume").hidden = !unfinished;
  part("answer").ariaBusy = "false";
  part("status").replaceChildren(status || make("span", { className: "summary" }, answer?.summary ?? ""));
  if (hadFocus) part("resume").focus();
}

/** @param {Answer | undefined} next */
function show(next) {
  answer = next;
  part("answer").innerHTML = next?.html ?? ""; // written by the package, which escapes every name
  for (const [place, row] of next?.rows.entries() ?? []) dress(part("figures").querySelectorAll("tr")[place + 1], row);
  for (const details of part("answer").querySelectorAll("details")) {
    const heading = details.querySelector("summary")?.textContent ?? "";
    details.open = unfolded.has(heading);
    details.ontoggle = () => (details.open ? unfolded.add(heading) : unfolded.delete(heading));
  }
  if (next && JSON.stringify(next.fields) !== JSON.stringify(rolled)) {
    rolled = next.fields;
    keepingFocus(drawRolled);
  }
  showPost();
}

/** Gives a row of the table its bar, and its figures in full. @param {HTMLElement} line @param {Row} row */
function dress(line, { name, figures, marked }) {
  Object.assign(line.dataset, { name, figures: JSON.stringify(figures) });
  line.classList.toggle("marked", marked);
  const shares = OUTCOMES.filter((each) => each in figures).map((each) =>
    make("span", { className: each, style: `width: ${100 * figures[each]}%` }),
  );
  if (shares.length) line.children[0].append(make("span", { className: "bar" }, ...shares));
  part("figures").classList.toggle("outcomes", shares.length > 0 || !Object.keys(figures).length);
}

function showPost() {
  const post = answer?.posts[part("style").value];
  part("sharing").hidden = !post;
  part("post").value = post ?? "";
  part("copied").textContent = "";
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    part("copied").textContent = "Copied.";
  } catch {
    part("forum").setAttribute("open", "");
    part("post").value = text;
    part("post").select();
    part("copied").textContent = "This browser won't let the page copy. The text is selected: copy it yourself.";
  }
}

/** Every key that belongs to a side begins with its letter. The move stays with the fighter that had it. */
function swap() {
  const game = currentGame();
  for (const { key, usual } of game ? currentQuestion(game).fields : [])
    form.link.set(key, form.link.get(key) ?? usual);
  const other = (/** @type {string} */ key) => key.replace(/^[ad](?=\d?[._])/, (side) => (side === "a" ? "d" : "a"));
  form.link = new URLSearchParams([...form.link].map(([key, value]) => [other(key), value]));
  const turn = form.link.get("turn");
  if (turn) form.link.set("turn", turn === "attacker" ? "defender" : "attacker");
  changed(true);
}

async function openGang() {
  const game = currentGame();
  const files = [...(part("gang").files ?? [])];
  if (!game || !files.length) return;
  const title = files.map(({ name }) => name).join(", ");
  part("gang-notes").textContent = `Reading ${title}…`;
  // One byte past the limit is enough for the package to refuse a file.
  const contents = await Promise.all(files.map((file) => file.slice(0, catalogue.mostBytes + 1).arrayBuffer()));
  const named = Object.fromEntries(files.map(({ name }, place) => [name, new Uint8Array(contents[place])]));
  part("gang").value = "";
  engine.call("open_gang", [game.name, named], (/** @type {Gang} */ { fighters, notes }) => {
    const opened = `${title} is open, at the top of both lists of fighters.${notes.length ? " As it was read:" : ""}`;
    part("gang-notes").textContent = [...(fighters.length ? [opened] : []), ...notes].join("\n");
    if (!fighters.length) return;
    form.add(game, { title, fighters });
    const stock = ["a.", "d."].find((prefix) => form.isListed(game.groups, prefix));
    if (stock) pick(game, stock, fighters[0]);
    else draw();
  });
}

/** @param {SubmitEvent} event */
function buildFighter(event) {
  event.preventDefault();
  const game = currentGame();
  const prefix = event.submitter?.getAttribute("value");
  if (!game || !prefix) return;
  part("gang-notes").textContent = "Reading its kit…";
  engine.call("build_fighter", [game.name, part("kit").value], (/** @type {Gang} */ { fighters, notes }) => {
    part("gang-notes").textContent = notes.join("\n");
    if (fighters.length) pick(game, prefix, fighters[0]);
  });
}

/** A fighter that comes late, from the engine. @param {Game} game @param {string} prefix @param {Cells} fighter */
function pick(game, prefix, fighter) {
  if (game !== currentGame()) return;
  form.replace(game, prefix, fighter);
  changed(true);
}

part("kit-row").onsubmit = buildFighter;
part("swap").onclick = swap;
part("gang").onchange = openGang;
part("style").onchange = showPost;
part("copy").onclick = () => copy(answer?.posts[part("style").value] ?? "");
part("copy-link").onclick = () => copy(address());
part("resume").onclick = () => ask(0);
part("stop").onclick = () => {
  clearTimeout(pause);
  engine.forget("answer");
  engine.start();
  rest("Cancelled.", true);
};
part("answer").onclick = (event) => {
  if (event.target !== part("retell")) return;
  form.link.set("seed", String((Number(form.link.get("seed")) || 1) + 1));
  changed(false, "seed");
};
// The page may have been sent alone, so it links to the index only for a reader who came from there.
part("way-back").hidden = ![".", "index.html"].some(
  (each) => document.referrer && String(new URL(each, location.href)) === document.referrer,
);
addEventListener("hashchange", followAddress);
addEventListener("DOMContentLoaded", () => engine.start());
followAddress();
