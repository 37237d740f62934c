/** Whether a word is in a list that has a space before and after each entry. */
export const lists = (list: string, word: string): boolean => list.includes(` ${word} `);

/**
 * Short forms. `lat-itude` lets `lat` stand for a word that starts with `latitude`, and `calc-` lets `calc` stand for
 * any word that starts with it. After a colon comes the whole start of the word.
 */
export const SHORT_FORMS =
  " acc-ount accel- acct:account addr- admin- alg- algo- alt-itude amt:amount app-lic appt:appointment arg- arr-ival" +
  " ation attr- auth-ent auth-or avail- avg:average bal-ance bg:background bio-gr c-elsius cal-or calc- cap-ac cat-" +
  " eg ccy:currenc cert- cfg:config char-ac circ-um cm:centimet col-umn comp-any cond-ition conf-i config- conn-" +
  " coord- ctry:country ctx:context cur-renc curr-enc cust- db:database dep-art dep-end dept:department desc-r dest-" +
  " dia-meter diag-nos diam- diff-er dim- dir-ect disc-ount dist-ance dob:datebirth doc-u dst:destination dur- emp-" +
  " loyee env- err- est-im exp-ir ext-ens f-ahrenheit fname:firstname func- g-ram h-our hr:hour ht:height hum-id id-" +
  " entifier idx:index img:image info- init- inst-ruct intro- inv-oice kg:kilogram km:kilomet lang- lat-itude" +
  " lb:pound len-gth lib-r lim-it lname:lastname lng:longitude loc-ation lon-gitude long-itude max-imum med-ication" +
  " mem-ory meta-data mg:milligram min-imum min-ute ml:millilit mm:millimet ms:millisec no:number num-ber om op-erat" +
  " opt-ion org- orig- param- pass-word pat-ient pct:percent perm-iss pic-t pop-ulation pos-ition precip- pref-er" +
  " press-ure prio- prod-uct promo- prop-ert proto-col pts:point pub-li pwd:password qty:quantity qual-i quant- rad-" +
  " ius rec-ord recip-ient ref-erence repo-s res-olution resp-onse rity s-econd sal-ary sched- sec-ond sess- sig-" +
  " nature spec-ific src:source ssn:social stat-istic stat-us sys- sz:size tel-ephone tele-phone temp-erature" +
  " thresh- tmp:temp tot- ts:timestamp txn:transaction tz:timezone usr:user val-ue var-iable veh- vel- ver-sion vis-" +
  " ib vol-ume volt-age wt:weight yr:year ";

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

/** Keys whose numbers are not settings under another name. */
export const BYSTANDERS =
  " id score seed latency elapsed processing timestamp generated version probability mood sentiment ";

export const NUMBER_WORDS =
  " zero one two three four five six seven eight nine ten twenty hundred few several half all ";

/** Keys that hold the answer and add nothing to it. */
export const ENVELOPES =
  " result data output response answer argument arg parameter param input payload body content value json object item" +
  " record properties final ";

/** Words that models use in place of one another. They never justify a rename, only a refusal to drop a key. */
export const RELATED: readonly string[] = [
  " limit max count top size quantity number many ",
  " amount price cost total sum fee ",
  " timeout wait deadline duration expiry ",
  " note comment remark memo description message text detail instruction reason ",
  " language lang locale ",
  " tag label category keyword ",
  " priority urgency severity importance ",
  " start begin from since after end to until before due deadline date ",
  " phone mobile tel cell ",
  " name title label subject ",
  " path dir directory folder cwd file ",
  " owner assignee assigned user author ",
  " region location country zone ",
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
  " prostrate quiet quite radial rational realty relay remainder reminder reply reset resin retire retries reuse salt scraped" +
  " scrapped sever sign signer signing silver simulate simulation sing singer sliver solder sparse stain stale state" +
  " stationary stationery statue steam step stimulate stimulation story striped stripped tier timer tire tone tonne" +
  " topical trace trail transit tread treat trial tries trust unite unlock untie violet warp water widow wrap ";
