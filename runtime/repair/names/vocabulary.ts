/** Whether a word is in a list that has a space before and after each entry. */
export const lists = (list: string, word: string): boolean => list.includes(` ${word} `);

/** Short forms, each with the start of every word that it can stand for. */
export const SHORT_FORMS =
  " acc:account acct:account addr:address admin:administrator alt:altitude amt:amount app:application appt:appointment" +
  " arg:argument attr:attribute auth:authenticat auth:authoriz avg:average bal:balance bg:background bio:biograph" +
  " btn:button calc:calculat cap:capacity cat:categor cert:certificat cfg:config char:character cmd:command col:column" +
  " conf:confi config:configur conn:connection coord:coordinate ctry:country ctx:context cur:currenc curr:currenc" +
  " ccy:currenc cust:customer db:database dep:dependenc dept:department desc:descript dest:destination diam:diameter" +
  " dia:diameter diff:differen dim:dimension dir:direct dist:distance dob:datebirth doc:document dst:destination" +
  " dur:duration elev:elevation emp:employee env:environment err:error esc:escape exp:expir ext:extension fn:function" +
  " fname:firstname func:function ht:height hum:humidity id:identifier idx:index img:image info:information" +
  " init:initial inv:invoice lang:language lat:latitude len:length lib:librar lim:limit lname:lastname lng:longitude" +
  " loc:location lon:longitude long:longitude max:maximum med:medication mem:memory meta:metadata mfr:manufacturer" +
  " min:minimum msg:message nbr:number no:number num:number obj:object op:operat opt:option org:organi orig:origin" +
  " param:parameter passwd:password pct:percent perm:permission pic:picture pop:population pos:position" +
  " pref:preference press:pressure prio:priority prod:product proj:project prop:propert proto:protocol pw:password" +
  " pwd:password qty:quantity quant:quantity rec:record ref:reference repo:repositor req:request resp:response" +
  " rev:revision sched:schedule sev:severity sig:signature spec:specification src:source ssn:social stats:statistic" +
  " subj:subject tel:telephone temp:temperature tot:total ts:timestamp txn:transaction tz:timezone usr:user val:value" +
  " var:variable vel:velocity ver:version vol:volume wt:weight yr:year" +
  // The same unit, spelt out.
  " c:celsius f:fahrenheit s:second sec:second ms:millisecond min:minute h:hour hr:hour g:gram mg:milligram" +
  " kg:kilogram lb:pound km:kilomet cm:centimet mm:millimet ml:millilit ";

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
