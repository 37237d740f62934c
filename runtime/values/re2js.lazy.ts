import { RE2JS } from "re2js";

export default () => ({ RE2JS });
