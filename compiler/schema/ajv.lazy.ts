import { Ajv } from "ajv";
import { _, Ajv2020, Name } from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";

export default () => ({ _, Ajv, Ajv2020, Name, standalone });
