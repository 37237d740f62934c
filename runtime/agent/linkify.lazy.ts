import { LinkifyIt } from "linkify-it";
import tlds from "tlds" with { type: "json" };

export default () => ({ LinkifyIt, tlds });
