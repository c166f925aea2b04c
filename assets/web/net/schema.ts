// Written by `pulsegate schema`. Do not edit.

export type Empty = { [key: string]: never };
export type GuildTag = { id: number, name: string };
export type Player = { account: number, name: string };
export type Deleted = { accounts: number[] };
export type Role = "member" | "officer" | "leader";
export type Presence =
  | { state: "offline" }
  | { state: "online" }
  | { state: "matching", mode: string }
  | { state: "playing", mode: string, area: number, joinable: boolean };
export type GuildMember = { account: number, name: string, role: Role, presence: Presence };
export type Guild = { id: number, name: string, members_max: number, members: GuildMember[], applicants: Player[], invited: Player[] };
export type Rating = { points: number, rank: number, matches: number };
export type Profile = { account: number, name: string, level: number, experience: number, level_experience: number, next_level_experience: number | null, wins: number, losses: number, escapes: number, heroes: number[], ratings: { [key: string]: Rating }, guild: GuildTag | null, wallet?: { [key: string]: number } };
export type HeroOffer = { code: number, name: string, about: string, unlock_level: number };
export type Heroes = { heroes: HeroOffer[] };
export type Outcome = "won" | "lost" | "drew" | "escaped";
export type Remark = "not_played" | "opponent_left" | "joined_late";
export type PastMatch = { area: number, mode: string, map: string, ended_unix_s: number, seconds: number, outcome: Outcome, team: number, place: number, teams: number, scores: number[], hero: number | null, stats: { [key: string]: number }, experience_gained: number, rating_change: number | null, remark: Remark | null };
export type History = { matches: PastMatch[], more: boolean };
export type Joined = { party: number | null, area: number | null };
export type Standing = { rank: number, id: number, name: string, points: number, wins: number, losses: number };
export type Leaderboard = { rows: Standing[], mine: Standing | null, total: number };
export type GuildSummary = { id: number, name: string, members: number, members_max: number };
export type GuildList = { guilds: GuildSummary[] };
export type Placed = { area: number };
export type BoardRow = { rank: number, account: number, name: string, score: number };
export type BoardPage = { rows: BoardRow[], mine: BoardRow | null, total: number, starts_unix_s: number | null, ends_unix_s: number | null };
export type Prize = { through_rank: number, currencies: { [key: string]: number } };
export type BoardOffer = { name: string, title: string, unit: string, period: string, prizes: Prize[] };
export type Boards = { boards: BoardOffer[] };
export type Claimed = { coins: number, next_unix_s: number };
export type Gift = { currencies: { [key: string]: number }, items: string[] };
export type Choose = { mode: string, choice: any };
export type Records = { records: { [key: string]: any } };
export type WalletState = { wallet: { [key: string]: number } };
export type InboxNotice = { id: number, title: string, text: string, sent_unix_s: number, expires_unix_s: number | null, read: boolean, gift: Gift | null, claimed: boolean };
export type Inbox = { notices: InboxNotice[], more: boolean, waiting: number };
export type LedgerEntry = { id: number, account: number, currency: string, change: number, balance: number, reason: string, at: number };
export type Ledger = { entries: LedgerEntry[], more: boolean };
export type HeroPrice = { hero: number, price: number };
export type Shop = { daily_coins: number, next_daily_unix_s: number, heroes: HeroPrice[] };
export type Listing = { area: number, mode: string, map: string, seconds: number, players: string[], abandoned?: boolean };
export type MatchList = { live: Listing[], replays: Listing[] };
export type Identity = { id: number, name: string, guest: boolean, session: number };
export type Ticket = { protocol: number, link: number, up_key: string, down_key: string, udp: string, ws: string, lane: string, expires_in_s: number };
export type SignedIn = { account: Identity, token: string, ticket: Ticket };
export type Refusal = { code: string, reason: string };
export type Daily = { gift_from_day: number, paid: number, paid_day: number };
export type MapOffer = { name: string, title: string, seats: number, in_rotation: boolean };
export type QueueOffer = { name: string, title: string, map: string, team_seats: number, guild_teams: boolean, teams?: number, teams_min?: number, team_seats_min?: number, backfill?: boolean };
export type MatchOption =
  | { kind: "toggle", name: string, title: string, default: any }
  | { kind: "number", name: string, title: string, default: any, min: number, max: number }
  | { kind: "choice", name: string, title: string, default: any, choices: [string, string][] };
export type ModeOffer = { name: string, maps: MapOffer[], queues: QueueOffer[], options?: MatchOption[] };
export type Welcome = { account: Identity, greeting: number, resumed: boolean, seated: boolean, tick_rate: number, modes: ModeOffer[] };
export type Hello = { greeting: number };
export type Measure = "kicked" | "banned" | "muted" | "unmuted";
export type Moderated = { measure: Measure, text: string };
export type ModesChanged = { modes: ModeOffer[] };
export type Friend = { account: number, name: string, presence: Presence };
export type Contacts = { friends: Friend[], incoming: Player[], outgoing: Player[], blocked: Player[] };
export type MyGuild = { guild: Guild | null, invitations: GuildTag[], applications: GuildTag[] };
export type Channel = "room" | "team" | "party" | "guild" | "whisper";
export type Said = { channel: Channel, from: Player, to: Player | null, text: string };
export type RecordChanged = { name: string, value: any };
export type InboxChanged = { waiting: number, arrived: string | null };
export type WaitingFor = "players" | "closer_ratings" | "party_sizes" | "opponents" | "room" | "turn";
export type Stage = "entering" | "picking" | "loading";
export type SelectSeat = { account: number | null, name: string, team: number, level: number, guild: string | null, hero: number | null, done: boolean, away: boolean };
export type Activity =
  | { state: "idle", reason: string | null, penalty_seconds: number }
  | { state: "queued", mode: string, queue: string, waited_seconds: number, players: number, waiting_for: WaitingFor, explanation: string, range: number | null, bots_in_seconds: number, reason: string | null }
  | { state: "selecting", id: number, mode: string, queue: string, map: string, rated: boolean, stage: Stage, seconds_left: number, stage_seconds: number, seats: SelectSeat[], running?: boolean }
  | { state: "playing", mode: string, area: number, code: string | null };
export type Purpose =
  | { kind: "plain" }
  | { kind: "team_room", mode: string, queue: string, called: boolean }
  | { kind: "private", mode: string, queue: string, code: string };
export type PartyMember = { account: number, name: string, away: boolean, ready: boolean, team: number, swap_with?: number };
export type MatchSettings = { options: { [key: string]: any }, fill: boolean };
export type Party = { id: number, purpose: Purpose, seats: number, members: PartyMember[], settings?: MatchSettings };
export type Invitation = { party: number, from: Player };
export type MyParty = { party: Party | null, invitations: Invitation[] };
export type TeamRooms = { rooms: Party[] };
export type Announcement = { text: string };
export type FieldKind = "number" | "counter" | "tick" | "list" | "text" | "fixed" | "angle";
export type Shape = "word" | "vec2" | "vec3" | "i64" | "u64";
export type Field = { name: string, kind: FieldKind, bits: number, len: number, shape?: Shape, step?: number, angle_bits?: number };
export type Kind = { name: string, fields: Field[] };
export type InputKind = "number" | "flag" | "fixed" | "angle";
export type InputField = { name: string, kind: InputKind, axes: number, bits: number, min: number, max: number, step?: number };
export type Entered = { mode: string, map: string, incarnation: number, seat: number | null, last_input: number, tick_rate: number, layout: Kind[], input?: InputField[], briefing: any };
export type SeatPass = { node: string, fingerprint: string | null, watching: boolean, pass: string };
export type Parting = "finished" | "voided" | "withdrew";
export type Left = { why: Parting, next_round: boolean, reason: string };
export type PlayerLeft = { seat: number, name: string, teammate: boolean | null, bot: boolean };
export type Excuse = "practice" | "forfeit" | "knocked_out";
export type FreeToLeave = { why: Excuse };
export type Paused = { waiting_for: number, seconds_left: number };
export type FollowableSeat = { seat: number, name: string, team: number | null };
export type Following = { seat: number | null, may_see_all: boolean, seats: FollowableSeat[] };
export type Playback = { last_tick: number, paused: boolean, speed_percent: number, approximate: boolean, team: number | null };
export type AddFriend = { account: number };
export type ApplyToGuild = { guild: number };
export type Block = { account: number };
export type CreateGuild = { name: string };
export type DeclineGuild = { guild: number };
export type FindPlayer = { name: string };
export type FindDeleted = { accounts: number[] };
export type GetGuild = { guild: number };
export type GetProfile = { account?: number | null };
export type ListHeroes = { mode: string };
export type GetHistory = { account?: number | null, before?: number | null };
export type InviteToGuild = { account: number };
export type JoinFriend = { account: number };
export type KickFromGuild = { account: number };
export type GetLeaderboard = { mode?: string | null, around_me?: boolean };
export type LeaveGuild = { [key: string]: never };
export type ListGuilds = { search?: string };
export type RemoveFriend = { account: number };
export type Say = { channel: Channel, to?: number | null, text: string };
export type SetGuildRole = { account: number, role: Role };
export type Unblock = { account: number };
export type CancelQueue = { [key: string]: never };
export type ConfirmReady = { ready: boolean };
export type DeclineParty = { party: number };
export type GoToBattle = { [key: string]: never };
export type InviteToParty = { account: number };
export type JoinByCode = { code: string };
export type JoinParty = { party: number };
export type KickFromParty = { account: number };
export type Leave = { [key: string]: never };
export type LeaveParty = { [key: string]: never };
export type OpenPrivateWith = { mode: string, queue?: string | null, map?: string | null, options?: { [key: string]: any } };
export type OpenTeamRoom = { mode: string, queue: string };
export type Play = { mode: string, map?: string | null };
export type PromoteInParty = { account: number };
export type JoinQueue = { mode: string, queue: string, practice?: boolean };
export type MatchSettingsRequest = { options?: { [key: string]: any }, fill?: boolean };
export type StartPrivate = { [key: string]: never };
export type SwapTeams = { account: number, team: number };
export type SwitchTeam = { team: number };
export type Dodge = { [key: string]: never };
export type EnterSelect = { [key: string]: never };
export type Loaded = { [key: string]: never };
export type Pick = { hero: number };
export type Ready = { [key: string]: never };
export type BoardView = "top" | "around_me" | "friends";
export type GetBoard = { board: string, view?: BoardView, periods_ago?: number };
export type ListBoards = { [key: string]: never };
export type BuyHero = { hero: number };
export type ClaimDaily = { [key: string]: never };
export type ClaimGift = { notice: number };
export type DeleteNotice = { notice: number };
export type GetChoice = { mode: string };
export type GetRecords = { names?: string[] | null };
export type GetWallet = { [key: string]: never };
export type GetInbox = { before?: number | null };
export type GetLedger = { before?: number | null };
export type ReadInbox = { through: number };
export type GetShop = { [key: string]: never };
export type Ping = { [key: string]: never };
export type ShowCode = { code: string };
export type ListMatches = { [key: string]: never };
export type WatchReplay = { area: number };
export type Spectate = { area: number };
export type Steer = { paused?: boolean | null, speed_percent?: number | null, seek_tick?: number | null, team?: number | null };
export type StopWatching = { [key: string]: never };
export type Follow = { seat?: number | null };
export const Module = { LOGIN: 0, USER: 1, MATCH: 2, SELECT: 3, FIGHT: 4, WATCH: 5 } as const;
export const Goodbye = { QUIT: 0, SUPERSEDED: 1, SIGNED_OUT: 2, FULL: 3, MISBEHAVED: 4, TOO_SLOW: 5, TIMED_OUT: 6, STOPPING: 7, BAD_TICKET: 8, REMOVED: 9 } as const;

export interface Schema {
  "lobby": {
    name: "lobby";
    requests:
      | { type: 0, command: "ping", message: Ping, reply: Empty }
      | { type: 1, command: "add_friend", message: AddFriend, reply: Empty }
      | { type: 1, command: "apply_to_guild", message: ApplyToGuild, reply: Empty }
      | { type: 1, command: "block", message: Block, reply: Empty }
      | { type: 1, command: "board", message: GetBoard, reply: BoardPage }
      | { type: 1, command: "boards", message: ListBoards, reply: Boards }
      | { type: 1, command: "buy_hero", message: BuyHero, reply: Empty }
      | { type: 1, command: "choose", message: Choose, reply: Empty }
      | { type: 1, command: "claim_daily", message: ClaimDaily, reply: Claimed }
      | { type: 1, command: "claim_gift", message: ClaimGift, reply: Gift }
      | { type: 1, command: "create_guild", message: CreateGuild, reply: GuildTag }
      | { type: 1, command: "decline_guild", message: DeclineGuild, reply: Empty }
      | { type: 1, command: "delete_notice", message: DeleteNotice, reply: Empty }
      | { type: 1, command: "find", message: FindPlayer, reply: Player }
      | { type: 1, command: "find_deleted", message: FindDeleted, reply: Deleted }
      | { type: 1, command: "get_choice", message: GetChoice, reply: Choose }
      | { type: 1, command: "get_guild", message: GetGuild, reply: Guild }
      | { type: 1, command: "get_profile", message: GetProfile, reply: Profile }
      | { type: 1, command: "get_records", message: GetRecords, reply: Records }
      | { type: 1, command: "get_wallet", message: GetWallet, reply: WalletState }
      | { type: 1, command: "heroes", message: ListHeroes, reply: Heroes }
      | { type: 1, command: "history", message: GetHistory, reply: History }
      | { type: 1, command: "inbox", message: GetInbox, reply: Inbox }
      | { type: 1, command: "invite_to_guild", message: InviteToGuild, reply: Empty }
      | { type: 1, command: "join_friend", message: JoinFriend, reply: Joined }
      | { type: 1, command: "kick_from_guild", message: KickFromGuild, reply: Empty }
      | { type: 1, command: "leaderboard", message: GetLeaderboard, reply: Leaderboard }
      | { type: 1, command: "leave_guild", message: LeaveGuild, reply: Empty }
      | { type: 1, command: "ledger", message: GetLedger, reply: Ledger }
      | { type: 1, command: "list_guilds", message: ListGuilds, reply: GuildList }
      | { type: 1, command: "read_inbox", message: ReadInbox, reply: Empty }
      | { type: 1, command: "remove_friend", message: RemoveFriend, reply: Empty }
      | { type: 1, command: "say", message: Say, reply: Empty }
      | { type: 1, command: "set_guild_role", message: SetGuildRole, reply: Empty }
      | { type: 1, command: "shop", message: GetShop, reply: Shop }
      | { type: 1, command: "unblock", message: Unblock, reply: Empty }
      | { type: 2, command: "cancel", message: CancelQueue, reply: Empty }
      | { type: 2, command: "confirm_ready", message: ConfirmReady, reply: Empty }
      | { type: 2, command: "decline_party", message: DeclineParty, reply: Empty }
      | { type: 2, command: "go_to_battle", message: GoToBattle, reply: Empty }
      | { type: 2, command: "invite", message: InviteToParty, reply: Empty }
      | { type: 2, command: "join_by_code", message: JoinByCode, reply: Joined }
      | { type: 2, command: "join_party", message: JoinParty, reply: Joined }
      | { type: 2, command: "kick", message: KickFromParty, reply: Empty }
      | { type: 2, command: "leave", message: Leave, reply: Empty }
      | { type: 2, command: "leave_party", message: LeaveParty, reply: Empty }
      | { type: 2, command: "open_private", message: OpenPrivateWith, reply: Joined }
      | { type: 2, command: "open_team_room", message: OpenTeamRoom, reply: Joined }
      | { type: 2, command: "play", message: Play, reply: Placed }
      | { type: 2, command: "promote", message: PromoteInParty, reply: Empty }
      | { type: 2, command: "queue", message: JoinQueue, reply: Empty }
      | { type: 2, command: "set_private", message: MatchSettingsRequest, reply: Empty }
      | { type: 2, command: "start_private", message: StartPrivate, reply: Empty }
      | { type: 2, command: "swap_teams", message: SwapTeams, reply: Empty }
      | { type: 2, command: "switch_team", message: SwitchTeam, reply: Empty }
      | { type: 3, command: "dodge", message: Dodge, reply: Empty }
      | { type: 3, command: "enter", message: EnterSelect, reply: Empty }
      | { type: 3, command: "loaded", message: Loaded, reply: Empty }
      | { type: 3, command: "pick", message: Pick, reply: Empty }
      | { type: 3, command: "ready", message: Ready, reply: Empty }
      | { type: 5, command: "code", message: ShowCode, reply: Empty }
      | { type: 5, command: "follow", message: Follow, reply: Empty }
      | { type: 5, command: "list", message: ListMatches, reply: MatchList }
      | { type: 5, command: "replay", message: WatchReplay, reply: Empty }
      | { type: 5, command: "spectate", message: Spectate, reply: Empty }
      | { type: 5, command: "steer", message: Steer, reply: Empty }
      | { type: 5, command: "stop", message: StopWatching, reply: Empty };
    events:
      | { type: 0, command: "hello", message: Hello }
      | { type: 0, command: "moderated", message: Moderated }
      | { type: 0, command: "unreadable", message: Refusal }
      | { type: 0, command: "welcome", message: Welcome }
      | { type: 1, command: "contacts", message: Contacts }
      | { type: 1, command: "guild", message: MyGuild }
      | { type: 1, command: "inbox_changed", message: InboxChanged }
      | { type: 1, command: "modes", message: ModesChanged }
      | { type: 1, command: "presence", message: Friend }
      | { type: 1, command: "profile", message: Profile }
      | { type: 1, command: "record", message: RecordChanged }
      | { type: 1, command: "result", message: PastMatch }
      | { type: 1, command: "said", message: Said }
      | { type: 1, command: "wallet", message: WalletState }
      | { type: 2, command: "activity", message: Activity }
      | { type: 2, command: "announcement", message: Announcement }
      | { type: 2, command: "entered", message: Entered }
      | { type: 2, command: "free_to_leave", message: FreeToLeave }
      | { type: 2, command: "left", message: Left }
      | { type: 2, command: "party", message: MyParty }
      | { type: 2, command: "pass", message: SeatPass }
      | { type: 2, command: "paused", message: Paused }
      | { type: 2, command: "player_left", message: PlayerLeft }
      | { type: 2, command: "team_rooms", message: TeamRooms }
      | { type: 5, command: "following", message: Following }
      | { type: 5, command: "playback", message: Playback };
    rows: {};
    input: number;
    briefing: any;
    choice: never;
    records: { daily: Daily };
  };
}
