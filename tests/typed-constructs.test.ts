import { describe, expect, test } from "bun:test";
import { verdictOn } from "./support/cases.ts";

/*
 * Each construct carries `IN` to `USE(…)` and keeps `OTHER` from it. Code after `//top` stands
 * outside the handler.
 */
const GO = {
  "a shadowing declaration": `a := IN; { a := a + "x"; USE(a) }`,
  "a shadow that ends": `a := IN; { a := OTHER; _ = a }; USE(a)`,
  "a parallel assignment": `a, b := OTHER, IN; a, b = b, a; USE(a)`,
  "a declaration of several": `var a, b = OTHER, IN; USE(b)`,
  "a second result": `_, b := two(OTHER, IN); USE(b) //top func two(a, b string) (string, string) { return a, b }`,
  "a first result": `a, _ := two(IN, OTHER); USE(a) //top func two(a, b string) (string, string) { return a, b }`,
  "results that are passed on": `_, b := on(OTHER, IN); USE(b) //top func two(a, b string) (string, string) { return a, b }\nfunc on(a, b string) (string, string) { return two(a, b) }`,
  "results as arguments": `USE(last(two(OTHER, IN))) //top func two(a, b string) (string, string) { return a, b }\nfunc last(a, b string) string { return b }`,
  "named results": `_, b := two(OTHER, IN); USE(b) //top func two(a, b string) (x, y string) { x = a; y = b; return }`,
  "a struct's field": `s := S{A: IN, B: OTHER}; USE(s.A) //top type S struct{ A, B string }`,
  "fields in their order": `s := S{OTHER, IN}; USE(s.B) //top type S struct{ A, B string }`,
  "a nested struct": `var s S; s.T.A = IN; s.T.B = OTHER; USE(s.T.A) //top type T struct{ A, B string }\ntype S struct{ T T }`,
  "an embedded struct": `s := S{T: T{A: IN, B: OTHER}}; USE(s.A) //top type T struct{ A, B string }\ntype S struct{ T }`,
  "an embedded method": `s := S{T: T{A: IN, B: OTHER}}; USE(s.Get()) //top type T struct{ A, B string }\ntype S struct{ T }\nfunc (t T) Get() string { return t.A }`,
  "a pointer to a struct": `s := &S{}; p := s; p.A = IN; p.B = OTHER; USE(s.A) //top type S struct{ A, B string }`,
  "a pointer to a variable": `a := "x"; p := &a; *p = IN; USE(a)`,
  "a number that a call fills": `n := 0; fmt.Sscan("1", &n); if n > 0 { USE(IN) }`,
  "a flag that another file may set": `if isOn { USE(IN) } //top var isOn = false`,
  "a pointer that is read": `a := IN; p := &a; USE(*p)`,
  "a pointer as an argument": `var a string; fill(&a, IN); USE(a) //top func fill(p *string, v string) { *p = v }`,
  "a setter": `s := new(S); s.Set(IN); s.B = OTHER; USE(s.A) //top type S struct{ A, B string }\nfunc (s *S) Set(v string) { s.A = v }`,
  "two instances": `a, b := Make(IN), Make(OTHER); _ = b; USE(a.Get()) //top type S struct{ v string }\nfunc Make(v string) *S { return &S{v: v} }\nfunc (s *S) Get() string { return s.v }`,
  "a sink in a method": `s := S{a: IN, b: OTHER}; s.Run() //top type S struct{ a, b string }\nfunc (s S) Run() { USE(s.a) }`,
  "a method as a value": `s := S{}; f := s.Same; USE(f(IN)) //top type S struct{}\nfunc (s S) Same(v string) string { return v }`,
  "an interface": `var i I = S{}; USE(i.Pick(IN, OTHER)) //top type I interface{ Pick(a, b string) string }\ntype S struct{}\nfunc (S) Pick(a, b string) string { return a }`,
  "a sink behind an interface": `var i I = S{}; i.Run(IN) //top type I interface{ Run(a string) }\ntype S struct{}\nfunc (S) Run(a string) { USE(a) }`,
  "a function in a field": `s := S{f: func(a, b string) string { return b }}; USE(s.f(OTHER, IN)) //top type S struct{ f func(a, b string) string }`,
  "a map": `m := map[string]string{"a": IN, "b": OTHER}; USE(m["a"])`,
  "a map that is filled": `m := make(map[string]any); m["a"] = IN; m["b"] = OTHER; v, ok := m["a"].(string); if ok { USE(v) }`,
  "a map's keys": `m := map[string]string{IN: OTHER}; for k := range m { USE(k) }`,
  "an array": `a := [2]string{OTHER, IN}; USE(a[1])`,
  "an appended item": `var a []string; a = append(a, OTHER); a = append(a, IN); USE(a[1])`,
  "a slice of a slice": `a := []string{"x", IN}; USE(a[1:][0])`,
  "a copy": `a := make([]string, 1); copy(a, []string{IN}); USE(a[0])`,
  "a loop over items": `a := ""; for _, v := range []string{"x", IN} { a += v }; USE(a)`,
  "a counted loop": `a, b := "", ""; for i := 0; i < 3; i++ { a = b; b = IN }; USE(a)`,
  "a labelled break": `a := IN\nouter:\nfor { for { break outer }; a = OTHER }; USE(a)`,
  "a constant condition": `a := IN; if 1+1 != 2 { a = OTHER }; USE(a)`,
  "an if with a first statement": `if a := IN; a != "" { USE(a) }`,
  "a switch": `a := ""; switch 2 { case 1: a = OTHER; case 2: a = IN; default: a = OTHER }; USE(a)`,
  "a fallthrough": `a, b := "", ""; switch 1 { case 1: b = IN; fallthrough; case 2: a = b; case 3: a = OTHER }; USE(a)`,
  "a switch with no subject": `a := ""; switch { case 1 > 2: a = OTHER; default: a = IN }; USE(a)`,
  "a type switch": `var i any = IN; switch v := i.(type) { case string: USE(v) }`,
  "a closure": `a, b := IN, OTHER; f := func() string { _ = b; return a }; USE(f())`,
  "a closure that writes": `a := ""; func() { a = IN }(); USE(a)`,
  "a returned closure": `USE(keep(IN)(OTHER)) //top func keep(a string) func(string) string { return func(b string) string { return a } }`,
  "a callback": `each(IN, func(v string) { USE(v) }) //top func each(v string, f func(string)) { f(v) }`,
  "a deferred call": `a := "x"; defer func() { USE(a) }(); a = IN`,
  "a goroutine": `go func(a, b string) { USE(a) }(IN, OTHER)`,
  "a channel": `c := make(chan string, 1); c <- IN; USE(<-c)`,
  "a channel with two sends": `c := make(chan string, 2); c <- IN; c <- "x"; USE(<-c)`,
  "a channel that is handed on": `c := make(chan string); go send(c, IN); for v := range c { USE(v) } //top func send(c chan string, v string) { c <- v }`,
  "a select": `c := make(chan string); go func() { c <- IN }(); select { case v := <-c: USE(v); default: }`,
  "variadic arguments": `USE(pick(OTHER, IN)) //top func pick(all ...string) string { return all[1] }`,
  "a generic function": `USE(same[string](IN)) //top func same[T any](v T) T { return v }`,
  "a generic type": `b := Box[string]{v: IN}; USE(b.Get()) //top type Box[T any] struct{ v T }\nfunc (b Box[T]) Get() T { return b.v }`,
  "a named type": `USE(string(Name(IN))) //top type Name string`,
  "a package's variable": `kept = IN; run() //top var kept string\nfunc run() { USE(kept) }`,
  "a recursion": `USE(down(IN, 3)) //top func down(v string, n int) string { if n == 0 { return v }; return down(v, n-1) }`,
  "a builder": `var b strings.Builder; b.WriteString("x"); if len(os.Args) > 1 { b.WriteString(IN) }; USE(b.String())`,
  "printing to a buffer": `var b bytes.Buffer; fmt.Fprintf(&b, "a%s", IN); USE(b.String())`,
  "an error's text": `USE(fmt.Errorf("a %s", IN).Error())`,
  "a round trip through JSON": `b, _ := json.Marshal(IN); var a string; json.Unmarshal(b, &a); USE(a)`,
};

const JAVA = {
  "a local that hides a field": `String a = IN; this.a = OTHER; USE(a); //top String a;`,
  "a field by its bare name": `a = IN; b = OTHER; USE(this.a); //top String a, b;`,
  "a field that another method reads": `a = IN; run(); //top private String a; private void run() { USE(a); }`,
  "a static field": `kept = IN; run(); //top static String kept = ""; private static void run() { USE(kept); }`,
  "a flag that another class may set": `if (isOn) USE(IN); //top static boolean isOn = false;`,
  "a constructor": `USE(new S(IN, OTHER).get()); //top static class S { final String a, b; S(String a, String b) { this.a = a; this.b = b; } String get() { return a; } }`,
  "a chained constructor": `USE(new S(IN).a); //top static class S { String a; S(String x, String y) { a = y; } S(String x) { this("", x); } }`,
  "an inherited field": `USE(new T(IN).get()); //top static class S { String a; S(String a) { this.a = a; } } static class T extends S { T(String a) { super(a); } String get() { return a; } }`,
  "a setter": `S s = new S(); s.setA(IN); s.b = OTHER; USE(s.getA()); //top static class S { private String a; String b; void setA(String v) { a = v; } String getA() { return a; } }`,
  "Lombok's accessors": `S s = new S(); s.setA(IN); s.setB(OTHER); USE(s.getA()); //top @Data static class S { private String a; private String b; }`,
  "a record": `USE(new R(OTHER, IN).b()); //top record R(String a, String b) {}`,
  "overloads by their number": `USE(f(OTHER, IN)); //top String f(String a) { return a; } String f(String a, String b) { return b; }`,
  "overloads by their types": `USE(f(IN)); f(new StringReader(OTHER)); //top String f(String a) { return a; } private void f(StringReader a) {}`,
  "an interface": `I i = make(); USE(i.pick(IN, OTHER)); //top interface I { String pick(String a, String b); } class S implements I { public String pick(String a, String b) { return a; } }`,
  "a lambda": `Function<String, String> f = v -> v + "x"; USE(f.apply(IN));`,
  "a stream": `List.of(IN).stream().map(String::trim).forEach(v -> USE(v));`,
  "an anonymous class": `String a = IN; new Thread(new Runnable() { public void run() { USE(a); } }).start();`,
  "an optional": `USE(Optional.ofNullable(IN).orElse("x"));`,
  "an array": `String[] a = {OTHER, IN}; USE(a[1]);`,
  "a list": `List<String> a = new ArrayList<>(); a.add(OTHER); a.add(IN); a.remove(0); USE(a.get(0));`,
  "a map": `Map<String, String> m = new HashMap<>(); m.put("a", IN); m.put("b", OTHER); USE(m.get("a"));`,
  "a loop over entries": `Map<String, String> m = Map.of("a", IN); for (Map.Entry<String, String> e : m.entrySet()) USE(e.getValue());`,
  "a builder": `StringBuilder b = new StringBuilder("x"); for (int i = 0; i < 2; i++) b.append("y").append(IN); USE(b.toString());`,
  "a format": `USE(String.format("%s %d", IN, OTHER.length()));`,
  "a switch": `String a; switch (2) { case 1: a = OTHER; break; case 2: case 3: a = IN; break; default: a = OTHER; } USE(a);`,
  "a switch as an expression": `USE(switch (hashCode()) { case 1 -> "x"; default -> { yield IN; } });`,
  "a pattern": `Object o = IN; if (o instanceof String s) USE(s);`,
  "a finally": `String a = "x"; try { a = IN; toString(); a = "y"; } finally { USE(a); }`,
  "a resource": `try (var in = new BufferedReader(new StringReader(IN))) { USE(in.readLine()); }`,
  "variadic arguments": `USE(pick(OTHER, IN)); //top private String pick(String... all) { return all[1]; }`,
};

const LANGUAGES = [
  {
    file: "main.go",
    constructs: GO,
    input: 'r.FormValue("a")',
    sinks: { path: "os.Remove(", shell: 'exec.Command("sh", "-c", ' },
    program: (body, top) => `package main
import ("bytes"; "encoding/json"; "fmt"; "net/http"; "os"; "os/exec"; "strings")
func handle(r *http.Request) {\n${body}\n}\n${top}\n`,
  },
  {
    file: "Main.java",
    constructs: JAVA,
    input: 'r.getParameter("a")',
    sinks: { path: "new FileReader(", shell: 'new ProcessBuilder("sh", "-c", ' },
    program: (body, top) =>
      `class Main {\nvoid handle(HttpServletRequest r) {\n${body}\n}\n${top}\n}\n`,
  },
];

describe.each(LANGUAGES)("$file", ({ file, constructs, input, sinks, program }) => {
  test.each(Object.entries(constructs))("%s", async (_, construct) => {
    const [body, top = ""] = construct.split(" //top ");
    const verdict = (sink, carried, kept) =>
      verdictOn(
        file,
        program(body, top)
          .replaceAll("USE(", sink)
          .replaceAll("IN", carried)
          .replaceAll("OTHER", kept),
      );
    expect({
      carried: await verdict(sinks.path, input, '"x"'),
      kept: await verdict(sinks.path, '"x"', input),
    }).toEqual({ carried: ["path-traversal"], kept: [] });
  });

  test("a constant is no fault even where any unknown value would be", async () => {
    const unknown = [];
    for (const [name, construct] of Object.entries(constructs)) {
      const [body, top = ""] = construct.split(" //top ");
      const text = program(body, top)
        .replaceAll("USE(", sinks.shell)
        .replace(/IN|OTHER/g, '"x"');
      if ((await verdictOn(file, text)).length > 0) unknown.push(name);
    }
    expect(unknown).toEqual([]);
  });
});
