use crate::repairs::testing::{assert_same_as_node, repaired, stock};

#[test]
fn a_comparator_that_gives_nan_does_not_panic() {
    let expression = "(() => {
        let s = 1;
        const r = () => (s = s * 16807 % 2147483647) % 1000;
        return Array.from({ length: 60 }, () => r() % 3 ? { ms: r() } : {}).sort((a, b) => b.ms - a.ms).length;
    })()";
    assert!(std::panic::catch_unwind(|| stock(expression)).is_err());
    assert_eq!(repaired(expression), "60");
}

#[test]
fn sorting_gives_nodes_order_for_any_comparator() {
    assert_same_as_node(
        r#"
        const comparators = [(a, b) => a - b, (a, b) => a > b, (a, b) => a >> 3 > b >> 3 ? 1 : -1,
          (a, b) => a % 5 && b % 5 ? b - a : NaN, () => int(3) - 1, () => int(9) ? -1 : 1];
        for (let round = 0; round < 60; round++) {
          const length = int(pick([5, 70, 700])), stride = pick([1, 20, 200]);
          const values = Array.from({ length }, (_, i) => i % stride * pick([1, 1, 1, 2]) + (stride > 1 ? 0 : int(300)));
          const which = round % comparators.length;
          let asked = 0;
          const by = (a, b) => { asked = (asked * 31 + a * 7 + b) % 1000003; return comparators[which](a, b); };
          check([round, "array"], () => [values.toSorted(by).join(), asked]);
          check([round, "typed"], () => [new Int32Array(values).sort(by).join(), asked]);
        }
        const makers = [() => [3, , undefined, 10, "2", null, -0, [1]], () => Object.freeze([2, 1]), () => [Symbol.iterator],
          () => ({ 0: "b", 2: "a", length: 4 }), () => new Float64Array([2, NaN, -0, 0]), () => ["é", "\u2713", "Z", "a"]];
        makers.forEach((make, m) => {
          for (const by of [undefined, null, (a, b) => b - a, () => { throw new RangeError(); }]) {
            for (const name of ["sort", "toSorted"]) {
              const self = make();
              check([m, name, by], () => [(self[name] ?? [][name]).call(self, by), self]);
            }
          }
        });
        "#,
    );
}

#[test]
fn methods_agree_with_node() {
    assert_same_as_node(
        r#"
        class List extends Array {}
        const pools = [[1, 2, 3], [1, 2.5, NaN, -0], ["a", "b", "é", 1, null, undefined, NaN], ["a", [7], 0]];
        const backwards = all => { const out = new Array(all.length); for (let i = all.length; i--; ) out[i] = all[i]; return out; };
        const kinds = [all => all, all => all, all => all, backwards, all => List.from(all), all => (delete all[1], all),
          all => Object.assign(all, { note: 1 }), all => Object.freeze([1, 2, ...all]), all => ({ ...all, length: all.length })];
        const number = () => int(5) ? int(12) - 4 : pick([undefined, NaN, Infinity, "1", { valueOf: () => 1 }]);
        for (let round = 0; round < 500; round++) {
          const pool = pick(pools), item = () => pick(pool), array = pick(kinds)(many(pick([6, 6, 70]), item));
          for (let turn = 0; turn < 6; turn++) {
            const [name, ...args] = pick([["includes", item(), number()], ["indexOf", item(), number()], ["join", pick([undefined, "", "\u2713"])],
              ["slice", number(), number()], ["concat", item(), many(2, item)], ["push", item(), ...many(2, item)], ["shift"], ["unshift", item(), ...many(2, item)],
              ["splice", number()], ["splice", number(), number(), ...many(2, item)], ["reverse"], ["sort"]]);
            check([round, name, args], () => { const result = [][name].apply(array, args); return [result, result instanceof List, array]; });
          }
        }
        check("closed", () => Object.preventExtensions([1]).push(2));
        check("fixed", () => Object.defineProperty([1], "length", { writable: false }).push(2));
        "#,
    );
}

#[test]
fn callbacks_that_change_the_array_agree_with_node() {
    assert_same_as_node(
        r#"
        const edits = [() => {}, () => {}, a => a.pop(), a => a.push(9), a => a.shift(), a => delete a[2], a => a[3] = 7,
          a => Object.defineProperty(a, 4, { get: () => 8, set() {}, configurable: true, enumerable: true })];
        for (let round = 0; round < 600; round++) {
          const method = pick(["forEach", "some", "every", "filter", "map"]);
          const array = many(6, () => pick([0, 1, 1.5, "a", undefined])), plan = array.map(() => pick(edits)), seen = [];
          check(method, () => [seen, array[method](function (item, index, all) {
            seen.push([item, index, all === array, this]);
            plan[index](array);
            return item;
          }, round)]);
        }
        "#,
    );
}
