import { _, Ajv2020, Name } from "ajv/dist/2020.js";
import draft6 from "ajv/dist/refs/json-schema-draft-06.json" with { type: "json" };
import draft7 from "ajv/dist/refs/json-schema-draft-07.json" with { type: "json" };
import standalone from "ajv/dist/standalone/index.js";
import draft4 from "ajv-draft-04/dist/refs/json-schema-draft-04.json" with { type: "json" };

export default () => ({ _, Ajv2020, Name, standalone, metaSchemas: { 4: draft4, 6: draft6, 7: draft7 } });
