document.querySelector("#ask").addEventListener("submit", async (event) => {
  event.preventDefault();
  const response = await fetch("/api/chat", { method: "POST", body: event.target.question.value });
  document.querySelector("#answer").textContent = await response.text();
});
