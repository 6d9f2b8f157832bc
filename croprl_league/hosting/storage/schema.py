"""A league's own tables, beside the store's."""

# Their format version is the number of these that the database has had. Once released, one never changes.
MIGRATIONS = (
    """
    CREATE TABLE teams (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        folded_name TEXT NOT NULL UNIQUE,
        disabled INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE tokens (
        hash TEXT PRIMARY KEY,
        team INTEGER REFERENCES teams     -- null for the organiser
    );
    CREATE TABLE entries (                -- what a league knows of a bot
        bot INTEGER PRIMARY KEY REFERENCES bots,
        team INTEGER REFERENCES teams,    -- null for a house player
        title TEXT NOT NULL,
        version INTEGER NOT NULL,
        state TEXT NOT NULL,              -- validating, active, retired or failed
        disabled INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX entries_by_team ON entries (team);
    CREATE INDEX entries_by_state ON entries (state);
    CREATE TABLE uploads (bot INTEGER PRIMARY KEY REFERENCES bots, filename TEXT NOT NULL, content BLOB NOT NULL);
    CREATE TABLE submissions (            -- one bot has several if it was sent again
        id INTEGER PRIMARY KEY,
        bot INTEGER NOT NULL REFERENCES bots,
        submitted_at REAL NOT NULL,
        game INTEGER REFERENCES games,    -- its validation, once played
        error TEXT,
        log TEXT                          -- here, so that pruning never takes it
    );
    CREATE INDEX submissions_by_bot ON submissions (bot);
    CREATE TABLE seasons (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        variant TEXT NOT NULL,
        players INTEGER NOT NULL,
        settings TEXT NOT NULL,           -- JSON
        rules_version TEXT NOT NULL,
        deadline REAL,
        state TEXT NOT NULL               -- open, closing, final or closed
    );
    CREATE TABLE ratings (
        season INTEGER NOT NULL REFERENCES seasons,
        bot INTEGER NOT NULL REFERENCES bots,
        rating REAL NOT NULL,
        deviation REAL NOT NULL,
        games INTEGER NOT NULL,
        wins INTEGER NOT NULL,
        failures INTEGER NOT NULL,
        total_score REAL NOT NULL,
        PRIMARY KEY (season, bot)
    ) WITHOUT ROWID;
    CREATE TABLE history (
        season INTEGER NOT NULL,
        bot INTEGER NOT NULL,
        games INTEGER NOT NULL,           -- the bot's count, with this one
        game INTEGER NOT NULL REFERENCES games,
        rating REAL NOT NULL,
        deviation REAL NOT NULL,
        PRIMARY KEY (season, bot, games)
    ) WITHOUT ROWID;
    CREATE TABLE meetings (
        season INTEGER NOT NULL,
        bot INTEGER NOT NULL,
        opponent INTEGER NOT NULL,
        ahead INTEGER NOT NULL,
        level INTEGER NOT NULL,
        behind INTEGER NOT NULL,
        PRIMARY KEY (season, bot, opponent)
    ) WITHOUT ROWID;
    CREATE TABLE fixtures (               -- the games of a final round that are still to play
        number INTEGER PRIMARY KEY,
        seed INTEGER NOT NULL,
        bots TEXT NOT NULL                -- JSON, in seat order
    );
    CREATE TABLE frozen_standings (season INTEGER PRIMARY KEY REFERENCES seasons, standings TEXT NOT NULL);
    CREATE TABLE kept_files (game INTEGER PRIMARY KEY REFERENCES games, bytes INTEGER NOT NULL);
    """,
    """
    ALTER TABLE teams ADD deleted INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entries ADD seconds REAL NOT NULL DEFAULT 0;
    ALTER TABLE submissions ADD started INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE submissions ADD warning TEXT;
    ALTER TABLE submissions ADD retired INTEGER REFERENCES bots;
    ALTER TABLE frozen_standings ADD corrected TEXT;
    CREATE TABLE wasted_uploads (         -- archives that were unpacked, and gave no submission
        team INTEGER NOT NULL REFERENCES teams,
        sent_at REAL NOT NULL,
        megabytes REAL NOT NULL
    );
    CREATE INDEX wasted_uploads_by_team ON wasted_uploads (team, sent_at);
    CREATE TABLE disqualifications (      -- made after the season closed
        season INTEGER NOT NULL REFERENCES seasons,
        bot INTEGER NOT NULL REFERENCES bots,
        decided_at REAL NOT NULL,
        PRIMARY KEY (season, bot)
    ) WITHOUT ROWID;
    """,
)
