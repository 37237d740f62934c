/** Whether a word is in a list that has a space before and after each entry. */
export const lists = (list: string, word: string): boolean => list.includes(` ${word} `);

/** Short forms, each with the one word that it may stand for. */
export const SHORT_FORMS: Readonly<Record<string, string>> = {
  accel: "acceleration",
  acct: "account",
  addr: "address",
  admin: "administrator",
  algo: "algorithm",
  alloc: "allocation",
  alt: "altitude",
  amt: "amount",
  app: "application",
  appt: "appointment",
  apt: "apartment",
  arg: "argument",
  attach: "attachment",
  attr: "attribute",
  avail: "available",
  avg: "average",
  bal: "balance",
  batt: "battery",
  bg: "background",
  bio: "biography",
  calc: "calculation",
  cat: "category",
  ccy: "currency",
  cert: "certificate",
  cfg: "configuration",
  char: "character",
  cm: "centimeter",
  cmd: "command",
  cnt: "count",
  col: "column",
  config: "configuration",
  conn: "connection",
  coord: "coordinate",
  ctx: "context",
  curr: "currency",
  cust: "customer",
  db: "database",
  dept: "department",
  desc: "description",
  descr: "description",
  dest: "destination",
  diam: "diameter",
  diff: "difference",
  dim: "dimension",
  dir: "directory",
  dist: "distance",
  doc: "document",
  dst: "destination",
  dur: "duration",
  elev: "elevation",
  emp: "employee",
  env: "environment",
  err: "error",
  ext: "extension",
  freq: "frequency",
  func: "function",
  hgt: "height",
  hr: "hour",
  ht: "height",
  hum: "humidity",
  id: "identifier",
  idx: "index",
  img: "image",
  info: "information",
  kg: "kilogram",
  km: "kilometer",
  lang: "language",
  lat: "latitude",
  lb: "pound",
  len: "length",
  lib: "library",
  lng: "longitude",
  loc: "location",
  lon: "longitude",
  lvl: "level",
  max: "maximum",
  med: "medication",
  mem: "memory",
  meta: "metadata",
  mg: "milligram",
  mgr: "manager",
  min: "minimum",
  mins: "minute",
  ml: "milliliter",
  mm: "millimeter",
  ms: "millisecond",
  msg: "message",
  nbr: "number",
  no: "number",
  num: "number",
  opt: "option",
  org: "organization",
  param: "parameter",
  passwd: "password",
  pct: "percentage",
  pic: "picture",
  pkg: "package",
  pos: "position",
  precip: "precipitation",
  pref: "preference",
  press: "pressure",
  prio: "priority",
  prob: "probability",
  prop: "property",
  pts: "point",
  pwd: "password",
  qty: "quantity",
  ref: "reference",
  repo: "repository",
  resp: "response",
  secs: "second",
  sess: "session",
  spec: "specification",
  src: "source",
  subj: "subject",
  sys: "system",
  tel: "telephone",
  temp: "temperature",
  thresh: "threshold",
  tot: "total",
  ts: "timestamp",
  txn: "transaction",
  tz: "timezone",
  usr: "user",
  val: "value",
  ver: "version",
  vol: "volume",
  volt: "voltage",
  wk: "week",
  wt: "weight",
  yr: "year",
};

/** Short forms that are clear only after another word, as in `temp_c`. */
export const UNIT_FORMS: Readonly<Record<string, string>> = {
  c: "celsius",
  f: "fahrenheit",
  g: "gram",
  h: "hour",
  s: "second",
  sec: "second",
};

/** Short forms of several words. */
export const INITIALS: Readonly<Record<string, string>> = {
  dob: "date birth",
  fname: "first name",
  lname: "last name",
};

/** Keys in which a model talks about its answer. `note`, `comment` and `reason` are as often part of the answer. */
export const REMARKS = " reasoning rationale explanation justification thought thinking analysis confidence certainty ";

/** Keys that hold the answer and add nothing to it. */
export const ENVELOPES =
  " result data output response answer argument arg parameter param input payload body content value json object" +
  " item record list properties final function tool action ";

/** Real words that are one slip of the finger from another. */
export const NOT_TYPOS =
  " action addiction addictive addition additive addressee alteration alternation angel angle asset avert beta" +
  " border breath carton casual causal coma comma compete compiled complaint complement compliant complied" +
  " compliment contact continent contingent conviction corner county covert crate create creation dairy decease" +
  " defect delete deprecate derivation derive desert dessert diary diner dinner discreet discrete does dose drive" +
  " eternal ethic except expansive expensive faction father faulty fiction field filed filing filled filling flies" +
  " form formula forth from garage hotel inert infection inflection insect later latter layer liner liter litter" +
  " loose lose losses lot lunch manger marital martial mediation metal meter money moral morality mortality naive" +
  " neural not pin plan rat overhead parse party patent place planed planned plant potion power price prostate prostrate quiet quite" +
  " radial rational realty relay remainder reminder reply reset reside resin retire retries reuse salt scraped" +
  " scrapped shot sign signer signing silver simulate simulation sing singer sliver solder sparse stain stale state" +
  " stationary stationery statue step stimulate stimulation stop story striped stripped super through tier timer" +
  " tire tone tonne topical trace trail transit tread treat trial tries trust unite united unlock untie violet warp" +
  " water widest widow wrap ";
