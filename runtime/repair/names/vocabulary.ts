/** Whether a word is in a list that has a space before and after each entry. */
export const lists = (list: string, word: string): boolean => list.includes(` ${word} `);

/**
 * Short forms. `lat-itude` lets `lat` stand for a word that starts with `latitude`, and `calc-` lets `calc` stand for
 * any word that starts with it. After a colon comes the whole start of the word.
 */
export const SHORT_FORMS =
  " acc-ount accel- addr- admin- alt-itude app-lic arg- arr-ival attr- auth-ent auth-oriz avail- bal-ance bio-gr" +
  " cal-or calc- cap-ac cat-eg cert- char-ac col-umn cond-ition conf-i config- conn- coord- cur-renc curr-enc cust-" +
  " om dep-art dep-end desc-r dest- dia-meter diag-nos diam- diff-er dim- dir-ect disc-ount dist-ance doc-u dur-" +
  " ation emp-loyee env- err- est-im exp-ir ext-ens func- hum-id id-entifier info- init- inv-oice lang- lat-itude" +
  " len-gth lib-r lim-it loc-ation lon-gitude long-itude max-imum med-ication mem-ory meta-data min-imum min-ute" +
  " num-ber op-erat opt-ion org- orig- param- perm-iss pic-t pop-ulation pos-ition precip- pref-er press-ure prio-" +
  " rity prod-uct prop-ert proto-col quant- rec-ord recip-ient ref-erence repo-s res-olution resp-onse sal-ary" +
  " sched- sec-ond sess- sig-nature spec-ific stat-istic sys- tel-ephone temp-erature thresh- tot- val-ue var-iable" +
  " vel- ver-sion vis-ib vol-ume c-elsius f-ahrenheit s-econd h-our g-ram acct:account appt:appointment amt:amount" +
  " avg:average bg:background cfg:config ccy:currenc ctry:country ctx:context db:database dept:department" +
  " dob:datebirth dst:destination fname:firstname ht:height hr:hour idx:index img:image lname:lastname lng:longitude" +
  " no:number pct:percent pwd:password qty:quantity src:source ssn:social ts:timestamp txn:transaction tz:timezone" +
  " usr:user wt:weight yr:year ms:millisec mg:milligram kg:kilogram lb:pound km:kilomet cm:centimet mm:millimet" +
  " ml:millilit ";

export const UNITS =
  " ns us ms millis millisecond sec second minute hr hour day week month year mcg ug mg milligram gram kg kilogram lb" +
  " pound oz ounce ton tonne mm cm km meter metre kilometer inch inches ft feet yard mi mile ml liter litre gal gallon" +
  " cup tsp tbsp bit byte kb mb gb tb kib mib gib celsius fahrenheit kelvin deg degree rad radian pct percent" +
  " percentage bp cent pence dollar euro usd eur gbp jpy cad aud chf cny inr btc mph kph kmh knot psi kpa hz kw kwh" +
  " watt volt px dozen thousand million billion utc g s c f m l k h % $ € £ ";

/** Words that change what the fields beside them mean, or whether to act on them at all. */
export const QUALIFIERS =
  " unit uom measure currency ccy denomination scale multiplier factor exponent decimal precision sign negative per" +
  " basis period interval frequency recurring repeat timezone tz zone offset encoding base dry dryrun simulate" +
  " simulation simulated preview test sandbox mock draft fake hypothetical example sample whatif noop mode force" +
  " recursive only except unless if when until condition not no never negate negated invert inverted inverse reverse" +
  " exclude excluded excluding include includes including skip ignore cancel cancelled canceled abort undo revert" +
  " delete deleted remove void disable disabled deny denied reject rejected refusal refused error failed failure" +
  " exception invalid wrong bad instead correction corrected actual override approx approximate estimated truncated" +
  " partial incomplete old previous prev before original new min max minimum maximum operator op action direction" +
  " relative delta env environment confirm confirmation approval pending schedule scheduled delay ";

/** Keys in which a model talks about its answer. */
export const REMARKS =
  " reasoning reason rationale explanation justification thought thinking analysis confidence certainty comment" +
  " commentary note remark extra debug emoji model schema token usage meta metadata ";

/** Keys that hold the answer and add nothing to it. */
export const ENVELOPES =
  " result data output response answer argument arg parameter param input payload body content value json object item" +
  " record properties final ";

/** Words that models use in place of one another. They never justify a rename, only a refusal to drop a key. */
export const RELATED: readonly string[] = [
  " limit max count top size results num n cap many ",
  " quantity qty count amount number num units ",
  " amount price cost total sum fee ",
  " timeout wait deadline ttl duration expiry expires ",
  " retry retries attempt tries ",
  " note comment remark memo description message text detail instruction reason ",
  " enabled disabled active inactive on off status state ",
  " public private visibility visible hidden ",
  " sort order direction asc ascending descending ",
  " language lang locale ",
  " tag label category categories keyword ",
  " priority urgency urgent severity importance level ",
  " start begin from since after end stop to until before due deadline date ",
  " phone mobile tel cell ",
  " page offset skip cursor ",
  " name title label subject ",
  " path dir directory folder cwd file ",
  " owner assignee assigned user author ",
  " region location country zone ",
  " safe unsafe nsfw secure insecure ",
];

/** Real words that are one slip of the finger from another. */
export const NOT_TYPOS =
  " action addiction addictive addition additive addressee alteration alternation angel angle asset avert beta boost" +
  " breach breath casual causal cause coma comma compete compiled complaint compliant complied contact continent" +
  " contingent convert county covert crate creation dairy decease defect delete derive desert dessert diary diner" +
  " dinner discreet discrete diver does dose drive ethic exist exit expansive expensive faction father faulty" +
  " fiction field fight filed filing filled filling flies form forth from heath hotel inert infection inflection" +
  " later latter layer liner liter litter loose lose losses lost lot lunch maker manger marital martial metal moral" +
  " morality mortality neural parse party patent payer phase place planed planned plant power price prostate" +
  " prostrate quiet quite radial realty relay remainder reminder reply reset resin retire retries reuse salt scraped" +
  " scrapped sever sign signer signing silver simulate simulation sing singer sliver solder sparse stain stale state" +
  " stationary stationery statue steam step stimulate stimulation story striped stripped tier timer tire tone tonne" +
  " topical trace trail transit tread treat trial tries trust unite unlock untie violet warp water widow wrap ";
