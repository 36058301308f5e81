const { a, b } = JSON.parse(process.argv[2]);
console.log(a + b);
