import { file } from "clearings";

export default function ({ path }: { path: string }) {
  return file(path)
    .csv()
    .group(["region"], { orders: "count", units: ["sum", "quantity"], dearest: ["max", "price"] });
}
