// What reading a coding agent's transcript asks of Node. The build puts these in its place.
export const homedir = (): string => "/home/user";

const platform = "linux";
const nodeUrl = () => ({ fileURLToPath: (url: string): string => decodeURIComponent(new URL(url).pathname) });

export { homedir as "process.cwd", nodeUrl as "process.getBuiltinModule", platform as "process.platform" };
