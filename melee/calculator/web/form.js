// Draws the form from the game's fields. It knows no game. What a user typed only ever becomes text or a value.

const OWN = "Your own";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | boolean>} properties @param {(Node | string)[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} text */
const listed = (text) => text.split(/\s*[,;]\s*/).filter(Boolean);

/** @param {Cells} one @param {Cells} other */
const same = (one, other) =>
  Object.keys(one).length === Object.keys(other).length && Object.keys(one).every((key) => one[key] === other[key]);

// biome-ignore lint/correctness/noUnusedVariables: page.js uses it
class Form {
  /** @type {Map<string, Group[]>} By game: the gang files that were opened, and the fighters that were typed. */
  #added = new Map();

  /**
   * @param {URLSearchParams} link The fight, which the controls edit.
   * @param {(redraw: boolean, typedIn?: string) => void} changed
   */
  constructor(link, changed) {
    this.link = link;
    this.changed = changed;
  }

  /** @param {string} prefix @returns {Cells} */
  read(prefix) {
    const own = [...this.link].filter(([key]) => key.startsWith(prefix));
    return Object.fromEntries(own.map(([key, value]) => [key.slice(prefix.length), value]));
  }

  /** Replaces all that is under a prefix. @param {string} prefix @param {Cells} cells */
  write(prefix, cells) {
    for (const key of Object.keys(this.read(prefix))) this.link.delete(prefix + key);
    for (const [key, value] of Object.entries(cells)) this.link.set(prefix + key, value);
  }

  /** @param {Game} game */
  groups(game) {
    return [...(this.#added.get(game.name) ?? []), ...game.groups];
  }

  /** It goes first, in place of any of its title. @param {Game} game @param {Group} group */
  add(game, group) {
    const others = (this.#added.get(game.name) ?? []).filter(({ title }) => title !== group.title);
    this.#added.set(game.name, [group, ...others]);
  }

  /** @param {Group[]} groups @param {string} prefix */
  isListed(groups, prefix) {
    const cells = this.read(prefix);
    return groups.some(({ fighters }) => fighters.some((each) => same(each, cells)));
  }

  /** A typed fighter that gives way stays in the lists. @param {Game} game @param {string} prefix @param {Cells} cells */
  replace(game, prefix, cells) {
    const old = this.read(prefix);
    if (Object.keys(old).length && !this.isListed(this.groups(game), prefix)) {
      const earlier = this.groups(game).find(({ title }) => title === OWN)?.fighters ?? [];
      this.add(game, { title: OWN, fighters: [old, ...earlier] });
    }
    this.write(prefix, cells);
  }

  /** @param {Field[]} fields */
  fields(fields, prefix = "", look = "") {
    const controls = fields.map((field) => this.field(field, prefix, look === "explained"));
    return make("div", { className: `fields ${look}` }, ...controls);
  }

  /** @param {Field} field @param {string} prefix @param {boolean} explained */
  field(field, prefix, explained) {
    const id = prefix + field.key;
    const value = this.link.get(id) ?? field.usual;
    const label = explained ? `${field.label}: ${field.hint}` : field.label;
    const set = (/** @type {string} */ text) => (text ? this.link.set(id, text) : this.link.delete(id));
    if (field.choices.length) {
      const choices = field.choices.map(([each, text]) => new Option(text, each));
      const blank = !field.usual && !field.choices.some(([each]) => !each) ? [new Option("", "")] : [];
      return this.select(id, label, value, [...blank, ...choices], set);
    }
    const input = make("input", {
      id,
      value,
      type: "text",
      autocomplete: "off",
      title: field.hint ?? "",
      spellcheck: false,
    });
    const ticks = (field.names ?? []).map((name) => this.tick(input, name));
    input.oninput = () => {
      set(input.value);
      for (const { box } of ticks) box.checked = listed(input.value).includes(box.value);
      this.changed(false, id);
    };
    const row = this.labelled(label, input, field.key === "name" || Boolean(field.names));
    if (ticks.length) {
      const list = make("div", { className: "ticks" }, ...ticks.map((each) => each.label));
      row.append(this.folded(`${id} list`, `Tick ${field.label}`, list));
    }
    return row;
  }

  /** A box that adds a name to a typed list, or takes it out. @param {HTMLInputElement} input @param {string} name */
  tick(input, name) {
    const box = make("input", { type: "checkbox", value: name, checked: listed(input.value).includes(name) });
    box.onchange = () => {
      const others = listed(input.value).filter((each) => each !== name);
      input.value = (box.checked ? [...others, name] : others).join(", ");
      input.dispatchEvent(new Event("input", { bubbles: true }));
    };
    return { box, label: make("label", {}, box, ` ${name}`) };
  }

  /**
   * A value that is none of the choices is shown as it is.
   * @param {string} id @param {string} label @param {string} value
   * @param {(HTMLOptionElement | HTMLOptGroupElement)[]} choices @param {(value: string) => void} picked
   */
  select(id, label, value, choices, picked, wide = false) {
    const select = make("select", { id, autocomplete: "off" }, ...choices);
    if (![...select.options].some((option) => option.value === value)) select.prepend(new Option(value, value));
    select.value = value;
    select.onchange = () => {
      picked(select.value);
      this.changed(true);
    };
    return this.labelled(label, select, wide);
  }

  /** @param {string} label @param {HTMLElement} control @param {boolean} wide */
  labelled(label, control, wide) {
    const className = wide ? "field wide" : "field";
    return make("div", { className }, make("label", { htmlFor: control.id }, label), control);
  }

  /** It stays open when the form is drawn again. @param {string} id @param {string} title @param {Node[]} children */
  folded(id, title, ...children) {
    const open = document.getElementById(id)?.hasAttribute("open") ?? false;
    return make("details", { id, open }, make("summary", {}, title), ...children);
  }

  /**
   * One fighter. The further members of a mob are like its first until another is picked.
   * @param {Game} game @param {string} prefix @param {string} title
   */
  fighter(game, prefix, title, further = false) {
    const panel = make("fieldset", {}, make("legend", {}, title), this.picker(game, prefix, further));
    if (further && !Object.keys(this.read(prefix)).length) return panel;

    const editor = [this.fields(game.stats, prefix, "stats"), ...this.weapons(game, prefix)];
    if (game.starts.length) {
      const hint = make("p", { className: "note" }, "If it starts hurt, what does it have now?");
      editor.push(make("div", {}, hint, this.fields(game.starts, prefix)));
    }
    const brief = make("p", { className: "note" }, this.inBrief(game, prefix));
    const folded = this.folded(`${prefix}editor`, "Change its stats, weapons or skills", ...editor);
    // A gang file's notes are on the fighter as it was read, and may be false of it now.
    folded.addEventListener("input", () => this.link.delete(`${prefix}notes`), { capture: true });
    folded.oninput = () => {
      brief.replaceChildren(this.inBrief(game, prefix));
      panel.children[1].replaceWith(this.picker(game, prefix, further));
    };
    panel.append(brief, folded);
    return panel;
  }

  /** @param {Game} game @param {string} prefix @param {boolean} further */
  picker(game, prefix, further) {
    const [cells, groups] = [this.read(prefix), this.groups(game)];
    const known = groups.flatMap(({ fighters }) => fighters);
    const choices = groups.map(({ title, fighters }) => {
      const label = (/** @type {Cells} */ { name }) => (title === OWN ? `${name} (your own)` : name);
      return make(
        "optgroup",
        { label: title },
        ...fighters.map((each) => new Option(label(each), `${known.indexOf(each)}`)),
      );
    });
    const place = known.findIndex((each) => same(each, cells));
    const typed = Object.keys(cells).length ? `${cells.name ?? ""} (your own)` : "";
    const blank = further ? [new Option("The same as the first", "")] : [];
    const pick = (/** @type {string} */ value) =>
      this.replace(game, prefix, value ? (known[Number(value)] ?? cells) : {});
    return this.select(`${prefix}pick`, "Fighter", place < 0 ? typed : `${place}`, [...blank, ...choices], pick);
  }

  /** Each weapon, and room for one more. @param {Game} game @param {string} prefix @returns {HTMLElement[]} */
  weapons(game, prefix) {
    const slots = Array.from({ length: game.mostWeapons }, (_, place) => `${prefix}weapon${place + 1}.`);
    const held = slots.map((slot) => this.read(slot));
    const shown = held.findLastIndex((cells) => Object.keys(cells).length) + 2;
    return slots.slice(0, shown).map((slot, place) => {
      const choices = [new Option("None", ""), ...game.weapons.map(({ name }) => new Option(name, name))];
      const pick = (/** @type {string} */ name) =>
        this.write(slot, game.weapons.find((each) => each.name === name) ?? (name ? held[place] : {}));
      const picker = this.select(`${slot}pick`, "From the armoury", held[place].name ?? "", choices, pick);
      const stats = Object.keys(held[place]).length ? [this.fields(game.weaponStats, slot, "stats")] : [];
      return make("fieldset", {}, make("legend", {}, `Weapon ${place + 1}`), picker, ...stats);
    });
  }

  /** @param {Game} game @param {string} prefix */
  inBrief(game, prefix) {
    const cells = this.read(prefix);
    const given = [...game.stats, ...game.starts].filter(({ key }) => key !== "name" && cells[key]);
    const stats = given.map(({ key, label, names }) =>
      names ? cells[key] : `${key.startsWith("starts.") ? "starts with " : ""}${label}\u00a0${cells[key]}`,
    );
    const weapons = Object.keys(cells).filter((key) => /^weapon\d+\.name$/.test(key));
    return [
      stats.join(" · "),
      weapons
        .sort()
        .map((key) => cells[key])
        .join(", "),
    ]
      .filter(Boolean)
      .join("\n");
  }
}
