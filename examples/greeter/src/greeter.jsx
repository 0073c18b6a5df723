import { useState } from "react";

export function Greeter() {
  const [name, setName] = useState("");
  const [greeting, setGreeting] = useState("");

  function greet() {
    setGreeting(`Hello, ${name}`);
  }

  function clear() {
    setGreeting("");
  }

  return (
    <main>
      <h1>Greeter</h1>
      <label>
        Name <input value={name} onChange={(event) => setName(event.target.value)} />
      </label>
      <button type="button" onClick={greet}>
        Greet
      </button>
      <button type="button" onClick={clear}>
        Clear
      </button>
      <p role="status">{greeting}</p>
    </main>
  );
}
