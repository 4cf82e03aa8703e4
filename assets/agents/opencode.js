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

// OpenCode waits 2 s before its first retry, and twice as long each time. A longer wait is the server's.
function waitsOutALimit({ type, attempt, message, next }) {
  const wait = next - Date.now()
  return type === "retry" && (wait > 90_000 || (wait > 3000 * 2 ** (attempt - 1) && /usage limit|quota/i.test(message)))
}

// Each write of the notes has Director look at the session, so progress is noted only this often.
const progressInterval = 5000

export const Director = async ({ client }) => {
  if (!isTheSession()) return {}
  const subAgents = new Set()
  const dialogs = new Map()
  let conversation = launch.resumed
  let busy = false
  // The text parts of the turn's latest message that has any, and the error that came after them.
  let answer = { parts: new Map() }
  let error
  let limit
  let progressed
  let lastTurn = {}
  let prompt = {}
  let waiter
  let written

  function write() {
    const dialog = dialogs.values().next().value
    const state = dialog ? "blocked" : busy ? "working" : "ready"
    const notes = JSON.stringify({ state, kind: dialog?.kind, detail: dialog?.detail, conversation, progressed, ...lastTurn, ...(dialog ? {} : limit) })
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

  function noteText(part) {
    if (part.messageID !== answer.message) answer = { message: part.messageID, parts: new Map() }
    answer.parts.set(part.id, part.text)
    error = undefined
  }

  function turnEnd() {
    if (!error) return { answer: [...answer.parts.values()].join("\n\n") }
    if (error.name === "MessageAbortedError") return {}
    const message = error.data?.message ?? error.name
    return { answer: message, trouble: /usage limit|quota/i.test(message) ? "usage-limit" : "api-error" }
  }

  function follow(type, about) {
    const main = !subAgents.has(about.sessionID)
    if (type.startsWith("message.part.") && Date.now() - (progressed ?? 0) > progressInterval) progressed = new Date()
    switch (type) {
      case "session.created":
      case "session.updated":
        if (about.info.parentID) subAgents.add(about.info.id)
        break
      case "message.updated":
        if (main && about.info.role === "user") prompt = about.info
        break
      case "message.part.updated":
        if (main && about.part.type === "text" && about.part.time?.end) noteText(about.part)
        break
      case "session.error":
        if (main) error = about.error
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
        // A sub-agent that waits for a limit holds up the turn too.
        if (waitsOutALimit(about.status)) limit = { detail: about.status.message, retry_at: new Date(about.status.next) }
        else limit = undefined
        if (about.status.type !== "idle") {
          if (main && !busy) [answer, error] = [{ parts: new Map() }, undefined]
          if (main) [conversation, busy] = [about.sessionID, true]
          break
        }
        for (const [id, dialog] of dialogs) if (dialog.session === about.sessionID) dialogs.delete(id)
        if (busy && about.sessionID === conversation) {
          busy = false
          lastTurn = { ...turnEnd(), turn_ended: new Date() }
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
