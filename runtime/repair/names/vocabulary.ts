/** Whether a word is in a list that has a space before and after each entry. */
export const lists = (list: string, word: string): boolean => list.includes(` ${word} `);

/**
 * Short forms. `lat-itude` lets `lat` stand for a word that starts with `latitude`, and `calc-` lets `calc` stand for
 * any word that starts with it. After a colon comes the whole start of the word.
 */
export const SHORT_FORMS =
  " acc-ount accel- acct:account addr- admin- alg-o algo- alloc- alt-itude amt:amount app-lic appt:appointment" +
  " apt:apartment arg-um arr-ival assoc- attach-ment attr-ib auth-ent auth-oriz avail- avg:average bal-ance batt-er" +
  " bg:background bio-gr c-elsius cal-or calc- cap-ac cat-eg ccy:currenc cert-if cfg:config chap-ter char-ac circ-um" +
  " cm:centimet cnt:count coef- col-umn comp-any conc-entr cond-ition conf-i config- conn-ect coord- ctry:country" +
  " ctx:context cur-renc curr-enc cust-omer db:database def-init dep-art dep-end dept:department desc-r dest-in" +
  " dia-meter diag-nos diam- diff-er dim-ens dir-ect disc-ount dist-ance dob:datebirth doc-u dst:destination" +
  " dur-ation edu-cat eff-ici emp-loyee env-iron err-or est-im exp-erience exp-ir ext-ens f-ahrenheit" +
  " fname:firstname func- g-ram h-our hr:hour ht:height hum-id humid-it id-entifier idx:index img:image info-rmation" +
  " init- inst-ruct intro- inv-entor inv-oice iter- kg:kilogram km:kilomet lang- lat-itude lb:pound len-gth lib-rary" +
  " lim-it lname:lastname lng:longitude loc-ation lon-gitude long-itude manuf- max-imum med-ication mem-ory" +
  " meta-data mfg:manufact mg:milligram min-imum min-ute ml:millilit mm:millimet mo-nth ms:millisec nbr:number" +
  " no:number notif- num-ber occ-up op-erat opt-ion org-anis org-aniz orig- para-graph param- passwd:password" +
  " pat-ient pcs:piece pct:percent perf-orm perm-iss pic-t pop-ulation pos-ition precip- pref-er pres-sure press-ure" +
  " pri-orit prio-rit prob-abil prod-uct promo- prop-ert proto-col pts:point pub-lish pwd:password qty:quantity" +
  " qual-i quant-it rad-ian rad-ius rec-ord recip-ient ref-erence repo-s resp-onse rm:room s-econd sal-ary sched-" +
  " sec-ond sect-ion sess- sev-erit sig-nature spec-ific src:source ssn:social stat-istic stat-us summ-ar sys-" +
  " sz:size tel-ephone tele-phone temp-erature thresh- tmp:temp tot-al ts:timestamp txn:transaction tz:timezone" +
  " uname:username usr:user util-i val-ue var-iable veh- vel-oc ver-sion vis-ib vol-ume volt-age wk:week wt:weight" +
  " yr:year ";

export const UNITS =
  " ns us ms millis millisecond sec second minute hr hour day week month year mcg ug mg milligram gram kg kilogram" +
  " lb pound oz ounce ton tonne mm cm km meter metre kilometer inch inches ft feet yard mi mile ml liter litre gal" +
  " gallon cup tsp tbsp bit byte kb mb gb tb kib mib gib celsius fahrenheit kelvin deg degree rad radian pct percent" +
  " percentage bp cent pence dollar euro usd eur gbp jpy cad aud chf cny inr btc mph kph kmh knot psi kpa hz kw kwh" +
  " watt volt px dozen thousand million billion utc g s c f m l k h % $ € £ hourly daily weekly monthly yearly" +
  " annual metric imperial ";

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
  " relative delta env environment confirm confirmation approval pending schedule scheduled delay where filter scope" +
  " warning ";

/** Keys in which a model talks about its answer. */
export const REMARKS =
  " reasoning reason rationale explanation justification thought thinking analysis confidence certainty comment" +
  " commentary note remark extra debug emoji schema token usage meta metadata why ";

/** A key made only of these, and remarks, is bookkeeping: its number or text is not a setting under another name. */
export const BYSTANDERS =
  " id score seed latency elapsed processing timestamp generated version probability mood sentiment trace ";

/** Words that go with the two lists above, and alone could mean anything. */
export const VAGUE = " request response time ms by at used count info field step level name model summary ";

export const NUMBER_WORDS =
  " zero one two three four five six seven eight nine ten twenty hundred few several half all unlimited infinite forever never ";

/** Keys that hold the answer and add nothing to it. */
export const ENVELOPES =
  " result data output response answer argument arg parameter param input payload body content value json object" +
  " item record properties final function tool action ";

/** Words that models use in place of one another. They never justify a rename, only a refusal to drop a key. */
export const RELATED: readonly string[] = [
  " limit max count top size quantity number many ",
  " length token word character ",
  " amount price cost total sum fee ",
  " timeout wait deadline duration expiry ",
  " note comment remark memo description message text detail instruction reason ",
  " start begin from since after end to until before due deadline date ",
];

/** Real words that are one slip of the finger from another. */
export const NOT_TYPOS =
  " action addiction addictive addition additive addressee alteration alternation angel angle asset avert beta" +
  " border breath carton casual causal coma comma compete compiled complaint complement compliant complied" +
  " compliment contact continent contingent conviction corner county covert crate create creation dairy decease" +
  " defect delete deprecate derivation derive desert dessert diary diner dinner discreet discrete does dose drive" +
  " eternal ethic except expansive expensive faction father faulty fiction field filed filing filled filling flies" +
  " form formula forth from garage hotel inert infection inflection insect later latter layer liner liter litter" +
  " loose lose losses lot lunch manger marital martial mediation metal meter money moral morality mortality naive" +
  " neural overhead parse party patent place planed planned plant potion power price prostate prostrate quiet quite" +
  " radial rational realty relay remainder reminder reply reset reside resin retire retries reuse salt scraped" +
  " scrapped shot sign signer signing silver simulate simulation sing singer sliver solder sparse stain stale state" +
  " stationary stationery statue step stimulate stimulation stop story striped stripped super through tier timer" +
  " tire tone tonne topical trace trail transit tread treat trial tries trust unite united unlock untie violet warp" +
  " water widest widow wrap ";
