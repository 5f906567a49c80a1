// The events that this page knows, at schema 1. See docs/reference/events.md.
// Any other might change what a coup comes to, so a pack that holds one is not judged.

const KNOWN_EVENTS = Object.entries({
  venue: "created",
  quarantine: "row_quarantined",
  table: `auction_closed auction_opened banco_called banco_staked bank_added_to bank_declared_open
    bank_exceeded bank_filled bank_garaged bank_offered bank_passed bank_raised bank_refilled
    bank_returned bank_staked bank_topped_up bet_placed bet_refused bets_closed bid_judged
    bid_made bought_in cagnotte_taken call_judged call_refused call_withdrawn card_burned
    card_dealt card_shown cards_moved_on cashed_out closed closing_begun commission_charged
    cash_drop_reversed cash_dropped chips_brought chips_taken
    coup_decided coup_opened coup_settled coup_voided cover_decided credit_reversed credit_sent
    custom_breached customer_departed customer_joined customer_left cut_card_reached draw_decided
    face_down_deal_reported hand_turned rule_breached
    fill_reversed hand_assigned holder_skipped offer_accepted offer_passed_over offers_begun
    marker_issued marker_reversed
    offers_lapsed opened resumed rules_changed seats_swapped shoe_cut shoe_declined shoe_loaded
    shoe_released shoe_retired shoe_shuffled shoe_taken staff_assigned staff_relieved stake_lost
    stake_returned stakes_ride suivi_changed suspended tenure_begun tenure_ended timers_set
    void_declared winnings_paid
    card_overdrawn overdraw_taken_back shoe_result_differed mispay_posted`,
  mispays: "posted recorded status_changed",
  bank: `closed moved opened`,
  corrections: `adjustment_posted approved correction_posted coup_corrected rejected requested
    reversal_posted write_off_posted`,
}).flatMap(([kind, names]) => names.split(/\s+/).map((name) => `${kind}.${name}`));
