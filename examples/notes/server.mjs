import express from "express";
import { requireUser, showLogin, signIn } from "./login.mjs";
import { addNote, listNotes } from "./pages/notes.mjs";
import { showProfile } from "./pages/profile.mjs";

const app = express();
app.use(express.urlencoded(), express.json());
app.get("/", (_, response) => response.redirect("/notes"));
app.get("/login", showLogin);
app.post("/login", signIn);
app.get("/notes", requireUser, listNotes);
app.post("/notes", requireUser, addNote);
app.get("/profile", requireUser, showProfile);
app.listen(process.env.PORT, "127.0.0.1");
