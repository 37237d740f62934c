import { forEachChild, parse } from "unbash";

export default () => ({ forEachChild, parse });
