// What the package sends to the page: see fields.py, service.py and answer.py.

/** A fighter, a weapon or a whole fight, as text by key. */
type Cells = Record<string, string>;

interface Field {
  key: string;
  label: string;
  usual: string;
  choices: [value: string, label: string][];
  hint?: string;
  names?: string[];
}

interface Group {
  title: string;
  fighters: Cells[];
}

interface Game {
  name: string;
  title: string;
  link: Cells;
  stats: Field[];
  starts: Field[];
  weaponStats: Field[];
  mostWeapons: number;
  groups: Group[];
  kitExample: string;
  weapons: Cells[];
  options: Record<string, Field[]>;
  questions: { name: string; title: string; rules: Field; fields: Field[] }[];
}

interface Row {
  name: string;
  figures: Record<string, number>;
  marked: boolean;
}

interface Answer {
  html: string;
  rows: Row[];
  summary: string;
  posts: Cells;
  fields: Field[];
}

interface Gang {
  fighters: Cells[];
  notes: string[];
}

interface Catalogue {
  games: Game[];
  first: Answer;
  mostBytes: number;
}

interface Call {
  id: number;
  name: string;
  args: unknown[];
}

/** `reply` is JSON. A message without it only says that the call is begun, or `done`. */
type FromWorker = { ready: true } | { failed: string } | { id: number; reply?: string; done?: boolean };
