import { isAlias, isMap, isScalar, LineCounter, parseAllDocuments } from "yaml";

export default () => ({ isAlias, isMap, isScalar, LineCounter, parseAllDocuments });
