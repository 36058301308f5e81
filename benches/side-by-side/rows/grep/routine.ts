import { grep } from "clearings";

export default function ({ path }: { path: string }) {
  return grep(/\b(?:TODO|FIXME)\b/, `${path}/**/*.js`);
}
