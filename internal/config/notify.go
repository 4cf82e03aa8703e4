package config

// Notify says how the person hears that a session turned red.
type Notify struct {
	Bell     bool           `toml:"bell" doc:"Ring the bell of each open dashboard."`
	Terminal TerminalNotice `toml:"terminal" doc:"The notification that a dashboard asks its terminal for: osc9, osc777 or off. auto chooses by the terminal's name, and for one that is known to have neither, notifies as if no dashboard were open."`
	Title    bool           `toml:"title" doc:"Keep the count of red sessions in the window's title."`
	Desktop  bool           `toml:"desktop" doc:"With no dashboard open and no command set, show a desktop notification."`
	Command  []string       `toml:"command" doc:"A program and its arguments, run when no dashboard is open. It gets DIRECTOR_TITLE and DIRECTOR_BODY, and the sessions as JSON on standard input."`
}

var defaultNotify = Notify{Bell: true, Terminal: TerminalNotice{Auto}, Title: true, Desktop: true}
