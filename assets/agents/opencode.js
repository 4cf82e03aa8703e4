// Director's plugin for OpenCode. It keeps notes of the state in the launch's folder, and starts a
// turn when Director rings. Director puts `const launch = {…}` above this text.
import { spawn } from "node:child_process"
import fs from "node:fs"
import path from "node:path"

const file = (name) => path.join(launch.desk, name)

// An OpenCode that this one runs as a tool inherits the plugin, and must keep out of the notes.
function isTheSession() {
  try {
    fs.writeFileSync(file("owner"), String(process.pid), { flag: "wx", mode: 0o600 })
  } catch {}
  return fs.existsSync(file("owner")) && fs.readFileSync(file("owner"), "utf8") === String(process.pid)
}

// Where every command is asked about, Director's harmless ones are not. The user's other rules come later, and win.
function allowFreeCommands(config) {
  const bash = config.permission?.bash
  const rules = typeof bash === "string" ? { "*": bash } : bash
  if (rules?.["*"] !== "ask" || Object.keys(rules)[0] !== "*") return
  config.permission.bash = { "*": "ask", ...Object.fromEntries(launch.free.map((command) => [command + " *", "allow"])), ...rules }
}

export const Director = async ({ client }) => {
  if (!isTheSession()) return {}
  const subAgents = new Set()
  const dialogs = new Map()
  let conversation = launch.resumed
  let busy = false
  let answer = ""
  let lastTurn = {}
  let prompt = {}
  let waiter
  let written

  function write() {
    const dialog = dialogs.values().next().value
    const state = dialog ? "blocked" : busy ? "working" : "ready"
    const notes = JSON.stringify({ state, kind: dialog?.kind, detail: dialog?.detail, conversation, ...lastTurn })
    if (notes === written) return
    fs.writeFileSync(file("notes.json.new"), notes, { mode: 0o600 })
    fs.renameSync(file("notes.json.new"), file("notes.json"))
    written = notes
  }

  function awaitRing() {
    if (waiter || !conversation) return
    let text = ""
    waiter = spawn(launch.director, ["_await", launch.desk], { stdio: ["ignore", "ignore", "pipe"] })
    waiter.stderr.on("data", (data) => (text += data))
    waiter.on("error", () => {})
    waiter.on("close", (status) => {
      waiter = undefined
      if (status !== 2) return
      // The turn keeps the agent and the model that the person chose last.
      const body = { agent: prompt.agent, model: prompt.model, parts: [{ type: "text", text }] }
      client.session.promptAsync({ path: { id: conversation }, body }).catch(() => {})
    })
  }

  function follow(type, about) {
    const main = !subAgents.has(about.sessionID)
    switch (type) {
      case "session.created":
      case "session.updated":
        if (about.info.parentID) subAgents.add(about.info.id)
        break
      case "message.updated":
        if (main && about.info.role === "user") prompt = about.info
        break
      case "message.part.updated":
        if (main && about.part.type === "text" && about.part.time?.end) answer = about.part.text
        break
      case "session.error":
        if (main) answer = about.error?.data?.message ?? answer
        break
      case "permission.asked":
        dialogs.set(about.id, { session: about.sessionID, kind: "permission", detail: `${about.permission}: ${about.patterns.join(", ")}` })
        break
      case "question.asked":
        dialogs.set(about.id, { session: about.sessionID, kind: "question", detail: about.questions[0]?.question })
        break
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        dialogs.delete(about.requestID)
        break
      case "session.status":
        if (about.status.type !== "idle") {
          if (main) [conversation, answer, busy] = [about.sessionID, busy ? answer : "", true]
          break
        }
        for (const [id, dialog] of dialogs) if (dialog.session === about.sessionID) dialogs.delete(id)
        if (busy && about.sessionID === conversation) {
          busy = false
          lastTurn = { answer, turn_ended: new Date() }
          awaitRing()
        }
    }
  }

  awaitRing()
  write()
  return {
    async config(config) {
      config.instructions = [...(config.instructions ?? []), file("guide.md")]
      allowFreeCommands(config)
    },
    async event({ event }) {
      try {
        follow(event.type, event.properties)
        write()
      } catch {}
    },
  }
}
