import manifest from "../../package.json" with { type: "json" };

/** What users install. Every other package that the source imports is a devDependency, and is bundled. */
export const EXTERNAL = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
