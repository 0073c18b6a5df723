document.querySelector("#ask").addEventListener("submit", (event) => {
  event.preventDefault();
  document.querySelector("#answer").textContent = "Nobody is here yet.";
});
