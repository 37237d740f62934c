import Range from "semver/classes/range.js";
import parse from "semver/functions/parse.js";

export default () => ({ Range, parse });
