import { createRoot } from "react-dom/client";
import { Greeter } from "./greeter.jsx";
import "./style.css";

createRoot(document.getElementById("root")).render(<Greeter />);
