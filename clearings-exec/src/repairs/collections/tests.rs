use crate::repairs::testing::{assert_same_as_node, repaired, stock};

#[test]
fn an_iterator_goes_on_after_clear() {
    let expression = "(() => {
        const map = new Map([[1, 1], [2, 2]]), seen = [];
        for (const [key] of map) { seen.push(key); if (key == 1) { map.clear(); map.set(3, 3); } }
        return seen;
    })()";
    assert_eq!(stock(expression), "[1]");
    assert_eq!(repaired(expression), "[1,3]");
}

#[test]
fn edits_under_open_iterators_agree_with_node() {
    assert_same_as_node(
        r#"
        const odd = [NaN, 0, -0, "0", 1.5, 1n, null, undefined, {}, "é", "\u2713é".slice(1), 6 / 2];
        for (const Kind of [Map, Set]) for (const span of [5, 80]) {
          const all = new Kind(), iterators = [all.keys(), all.values(), all.entries()];
          for (let step = 0; step < 1500; step++) {
            const key = int(5) ? int(span) : pick(odd), which = int(3);
            const add = () => (all.set ?? all.add).call(all, key, step).size;
            const action = int(300) ? pick([add, step % 400 < 250 ? add : () => all.delete(all.keys().next().value), () => all.delete(key),
              () => [all.has(key), all.get?.(key)], () => iterators[which].next().value,
              () => int(20) || (iterators[which] = all[pick(["keys", "values", "entries"])](), [...all])]) : () => all.clear();
            check([Kind.name, step], action);
          }
        }
        "#,
    );
}

#[test]
fn construction_and_subclasses_agree_with_node() {
    assert_same_as_node(
        r#"
        const log = [];
        class Loud extends Map { set(key, value) { log.push(key); return super.set(key, value); } }
        function* items(...all) { try { yield* all; } finally { log.push("closed"); } }
        const cases = [() => [...new Loud([[1, 2], [3]])], () => new Map(items([1, 2], 3)), () => new Set(5), () => Map(),
          () => [...new Set("a😀a")], () => [...new Map(new Map([[1, 2]]))], () => new Set(null).size, () => [...new Set([1, , 2])],
          () => new Map().get.call(new Set(), 1), () => new Map().keys().next.call(new Set().keys()), () => Map.prototype.size,
          () => { const set = new Set([1]); set.forEach(function (a, b, c) { log.push(a, b, c === set, this); if (a < 3) set.add(a + 1); }, 9); },
          () => [Set.prototype.keys === Set.prototype.values, Map.prototype[Symbol.iterator] === Map.prototype.entries],
          () => [String(new Map()), String(new Set().values()), Map.name, Map.length, new Set().constructor === Set, new Loud() instanceof Map]];
        cases.forEach((run, index) => { check(index, run); check(index, () => log.splice(0)); });
        "#,
    );
}

#[test]
fn set_algebra_and_upserts_agree_with_node() {
    assert_same_as_node(
        r#"
        const sets = [[], [1], [3, 2, 1], [2, 4], [4, 5, 2, 1, 3]].map(members => new Set(members));
        const others = [...sets, new Map([[2, 0]]), [1], { size: -1 }];
        const names = ["union", "intersection", "difference", "symmetricDifference", "isSubsetOf", "isSupersetOf", "isDisjointFrom"];
        const plain = result => result instanceof Set ? [...result] : result;
        sets.forEach((a, i) => others.forEach((b, j) => names.forEach(name => check([i, name, j], () => plain(a[name](b))))));
        const map = Map.groupBy([1, 2, 3], (n, i) => (n + i) % 4);
        check("map", () => [map.getOrInsert(1, 0), map.getOrInsertComputed(7, key => key + 1), [...map]]);
        "#,
    );
}
