export default ({ a, b }: { a: number; b: number }) => a + b;
