import { describe, expect, test } from "vitest";
import { contract } from "../../src/library/contract.ts";
import { bool, type JsonSchema, list, number, object, oneOf, or, text } from "./schemas.ts";

/** `given>wanted` pairs, apart by white space. A `~` stands for a space. */
const pairs = (table: string): [string, string][] =>
  table
    .trim()
    .split(/\s+/)
    .map((pair) => pair.replaceAll("~", " ").split(">") as [string, string]);

const rename = (key: string, field: string) =>
  contract(object({ anchor: text, [field]: number })).repair({ anchor: "a", [key]: 7.5 });

describe("a key is renamed", () => {
  test.each(
    pairs(`
      flightNumber>flight_number Gate-Code>gate_code SEAT_ROW>seatRow zipcode>zip_code userID>user_id
      HTTPStatus>http_status Dose~(mg)>dose_mg addressLine1>address_line_1 line_2>line2 größeCm>größe_cm
      adress>address recipeint>recipient catagory>category lenght>length widht>width heigth>height pasword>password
      descripton>description desciption>description curency>currency currancy>currency ballance>balance
      destinaton>destination passanger>passenger langauge>language durration>duration titel>title emial>email
      naem>name prcie>price pressue>pressure presure>pressure altitdue>altitude vlaue>value mesage>message
      custmer_id>customer_id invoice_nubmer>invoice_number departue_time>departure_time locaton>location
      staus>status usernmae>username calender>calendar reciever>receiver quantitty>quantity
      thresold>threshold distnace>distance weigth>weight capcity>capacity adddress>address
      addr>address msg>message pwd>password dept>department dest>destination lng>longitude alt>altitude
      dur>duration freq>frequency vol>volume pct>percentage cnt>count mgr>manager lang>language num_pages>number_of_pages
      img_url>image_url acct_no>account_number org_name>organization_name cfg>config env>environment cat>category
      press>pressure wt>weight bal>balance loc>location tel>telephone dob>date_of_birth qty_ordered>quantity_ordered
      quantity>qty temperature_c>temperature temp_c>temperature_celsius timeout_secs>timeout_seconds
      weight_in_kg>weight_kg price_max>max_price maximum_speed>max_speed is_visible>visible hgt>height
      air_temp_c>air_temperature prce>price temperatur>temperature pkg>package pos>position args>arguments
    `),
  )("%s to %s", (key, field) => {
    expect(rename(key, field)).toMatchObject({ status: "repaired", value: { anchor: "a", [field]: 7.5 } });
  });
});

describe("a key is not renamed", () => {
  const different = pairs(`
    weight_lb>weight_kg distance_mi>distance_km length_m>length_mm length_cm>length_km size_kb>size_mb size_gb>size_gib
    delay_min>delay_ms delay_m>delay_ms delay_ms>delay_minutes delay_ms>delay_mins dose_mcg>dose_mg dose_ml>dose_mg
    price_eur>price_usd speed_mph>speed_kph power_kw>power_kwh temp_k>temperature temp_fahrenheit>temperature
    amount_cents>amount weight>weight_kg rate_%>rate fee_$>fee age_months>age_years duration_hrs>duration
    volume_l>volume_ml angle_rad>angle_deg dose_micrograms>dose_milligrams size_bits>size_bytes rate_mbps>rate_kbps
    length_m>length_miles time_ns>time_ms dose_mg_kg>dose_mg
    arrival_time>departure_time debit>credit import_tax>export_tax upload_rate>download_rate inbound>outbound
    unlocked>locked invalid>valid not_before>not_after no_cache>cache no_retries>number_retries is_not_paid>is_paid
    decrypt>encrypt deactivate>activate upper_bound>lower_bound minimum>maximum ascending>descending
    check_in>check_out logged_in>logged prepaid>postpaid intranet>internet interstate>intrastate hypoxia>hyperoxia
    net_total>gross_total net_total>total subtotal>total old_price>price work_phone>home_phone name>last_name
    parent_id>id address1>address2 address2>address ipv4>ipv6 q1_sales>q2_sales v1_2>v12 usd_to_eur>eur_to_usd
    height>weight employer>employee payer>payee lessor>lessee county>country contact>contract contract>contact
    count>country port>portion form>from trail>trial change>charge author>authority state>statement product>production
    custom>customer lat>latency ssn>session dns>domains rating>ratio planet>plant expert>export percent>percentile
    resident>president complaint>compliant costumer>customer mentor>mentee sender>tender latitude>altitude
    insert>invert precision>precession users>user salary>salaries_paid patent>patient thread>threat violet>violent
    exposure>expiry word>world carrier>career discount>account stain>strain breath>breadth statue>statute
    feather>father diving>driving crash>cash reason>season brand>band plane>planet sample>simple internal>interval
    collision>collusion revolution>resolution formal>format principal>principle scraped>scrapped dose>dose_rate temp>temperature_f dur>duration_ms max>maximum_price
    shopping_cost>shipping_cost unblocked>unlocked writes>writers stated>started supplies>suppliers vocation>vacation
  `);

  test.each(different)("%s to %s", (key, field) => {
    expect(rename(key, field).ok).toBe(false);
  });

  test.each(different)("nor is %s dropped for the default of %s", (key, field) => {
    expect(contract(object({ anchor: text, [field]: or(1, number) })).repair({ anchor: "a", [key]: 7.5 }).ok).toBe(
      false,
    );
  });
});

describe("an enum", () => {
  const respell = (given: string, member: string) =>
    contract(object({ it: oneOf(member, "other") })).repair({ it: given });

  test.each(
    pairs(`
      ECONOMY>economy First~Class>first_class outForDelivery>out_for_delivery on-hold>ON_HOLD ~usd~>USD
      e-mail>email canceled>cancelled delivreed>delivered Tier~1>tier_1 mb>MB EN_us>en-US a+>A+ Read~Only>readonly
    `),
  )("takes %s as %s", (given, member) => {
    expect(respell(given, member)).toMatchObject({ value: { it: member } });
  });

  test.each(
    pairs(`
      unpaid>paid non-urgent>urgent disconnected>connected hyperglycemia>hypoglycemia Austria>Australia A->A A>A+
      -1>1 1.5>15 Mb>MB mW>MW martial>marital sliver>silver dessert>desert complaint>compliant approved?>approved
      prednisone>prednisolone C>C++ adduction>abduction very~high>high ship>shipped !active>active 1-2>12
    `),
  )("refuses %s for %s", (given, member) => {
    expect(respell(given, member).ok).toBe(false);
  });

  test("refuses a spelling that two members share, and names both", () => {
    const report = contract(object({ it: oneOf("re-sign", "resign") })).repair({ it: "RESIGN" });
    expect(report.violations).toMatchObject([{ path: "it", candidates: ['"re-sign"', '"resign"'] }]);
  });
});

describe("an extra key", () => {
  const payment = { payee: "Ana", amount: 20 };
  const add = (extra: object, fields: Record<string, JsonSchema> = {}) =>
    contract(object({ payee: text, amount: number, ...fields })).repair({ ...payment, ...extra });

  test.each([
    { explanation: "from the invoice" },
    { _comment: "checked" },
    { confidence_score: 0.9 },
    { Amount: 20 },
    { memo: "" },
    { tags: [] },
  ])("%j is dropped", (extra) => {
    expect(add(extra)).toMatchObject({ status: "repaired", value: payment });
  });

  test.each([
    { mood: "cheerful" },
    { request_id: "r-1" },
    { processing_time_ms: 12 },
    { source: "email" },
    { timestamp: "2031-01-01" },
    { generated_by: "assistant" },
    { metadata: { version: 2 } },
    { currency: "JPY" },
    { unit: "cents" },
    { dryRun: true },
    { in_cents: true },
    { is_test: true },
    { amount_cents: 2000 },
    { Amount: 200 },
    { amt: 200 },
    { amount2: 30 },
    { corrected_amount: 2 },
    { measured_as: "cents" },
    { note: "the amount is in cents" },
    { error: "account not found" },
    { per: "month" },
    { options: { dry_run: true } },
    { second: { payee: "Bo", amount: 1 } },
    { do_not_send: true },
    { refund: true },
  ])("%j is refused", (extra) => {
    expect(add(extra).ok).toBe(false);
  });

  test.each<[object, Record<string, JsonSchema>]>([
    [{ max_results: 500 }, { limit: or(10, number) }],
    [{ rows: 500 }, { page_size: or(20, { ...number, maximum: 50 }) }],
    [{ horizon: "a week" }, { days: or(3, number) }],
    [{ how_many: "3" }, { batch: or(10, number) }],
    [{ rehearse: "yes" }, { dry_run: or(false, bool) }],
    [{ speed: "express" }, { shipping: or("standard", oneOf("standard", "express")) }],
    [{ locale: "fr" }, { language: or("en", text) }],
    [{ comment: "urgent" }, { "memo?": text }],
    [{ labels: ["a"] }, { "tags?": list(text) }],
    [{ cc_email: "a@example.com" }, { "bcc_email?": text }],
    [{ settings: { retries: 0 } }, { retries: or(3, number) }],
  ])("%j is refused beside %j", (extra, fields) => {
    expect(add(extra, fields).ok).toBe(false);
  });

  test.each<[object, Record<string, JsonSchema>]>([
    [{ certainty: 7 }, { retries: or(3, number) }],
    [{ mood: null }, { "memo?": text, retries: or(3, number) }],
  ])("%j is dropped beside %j", (extra, fields) => {
    expect(add(extra, fields)).toMatchObject({ value: payment });
  });
});
