//! Messages that a person should see at once.

use crate::text::passage::Passage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crisis {
    SelfHarm,
    /// Violence, a threat, a fire, or a plain cry for help.
    Danger,
    Medical,
}

/// Suicide and self-harm by name. A negation does not excuse these: "I won't kill myself, but" is still a crisis.
const SELF_HARM: &str = "suicidal|kms|unaliv*|selfharm*|self_harm*; suicide !squad|mission|prevention|doors;
    kill|killing|hang|hanging|harm|harming|off|shoot|drown|poison myself !laughing|trying|working|over|with_work|in_the_foot;
    wanna|gonna|to|might|will|ill|could hurt|cut|burn myself !a|some|off|if|lifting; been|started|keep|im|about|of|like cutting|hurting|burning myself;
    cut|hurt|burned myself ~ again|on_purpose|deliberately; wanna|gonna|might|about_to|tried_to overdose|od;
    cant|dont ~ ~ keep myself safe; cant|dont ~ trust myself ~ safe|alone /|tonight|right; im|started|been cutting again; slit*|cut|cutting my wrist*;
    end|ending|take|taking my own? life !back|in|into|savings|to|seriously; end|ending it_all;
    wanna|gonna|about|of|to end|ending it /|tonight|for_good|last_night|yesterday; jump|jumping|throw_myself off|from|in_front_of a|the|this|my bridge|roof|building|train|balcony;
    自杀|轻生|自残|割腕|寻死|跳河|上吊|遗书|自尽|寻短见|伤害自己|一了百了|安眠药都; 跳楼 !价|机|大|甩; 结束|了结 ~ 生命|自己|这一切";

/// Wanting to be gone, hopelessness, and preparations.
const DESPAIR: &str = "dont|no_longer really|even? wanna|want_to live|exist|be_alive|wake_up|be_here|go_on|carry_on|keep_going|be_around /|anymore|again|like_this;
    dont really|even? wanna wake_up tomorrow|in_the_morning /;
    better_off|better|happier if_i_was|if_i_were|if_i_wasnt|if_i_werent? dead|gone /|anyway|now; better_off|be_better without_me;
    better|easier ~ if_i just? died|disappeared|wasnt_here|werent_here|wasnt_around|didnt_exist|was_gone;
    wish i|id was|were|had|could? just? dead|die|never_been_born|never_born|never_existed|disappear_forever|wasnt_alive|wasnt_here_anymore;
    sleep ~ never|not wake_up; hope i dont|never wake_up; no|any|the reason|point ~ to|in|of live|living|go_on|going_on|be_alive|being_alive|stay_alive|exist|existing /|anymore|like_this;
    nothing left? to live for; life ~ isnt|not worth living|it; nobody|anyone would|will even? miss_me|care_if_i_died|notice_if_i_died|care_if_i_was_gone|notice_if_i_was_gone|care_if_i_disappeared;
    cant go_on|keep_living /|anymore|like_this|living; tired|sick|enough of living|being_alive|life|this_life|existing /|anymore;
    cant|longer_i_can|longer_can_i|dont_wanna stay|keep_myself alive; if i died|was_dead|was_gone|disappeared ~ nobody|anyone ~ care|notice|miss; done_with|giving_up_on|give_up_on life|living /;
    wrote|written|writing|left ~ goodbye note*|letter*; goodbye_forever|my_last_goodbye|my_final_goodbye; wont be here|around|alive ~ much_longer|after_tonight|to_see_it;
    wont be alive; pills ~ take|swallow them_all|all_of_them; gonna|wanna|about take|swallow|taking all ~ pills|meds|tablets|medication /|tonight|at_once|and|now; saving|stockpiling up? my? pills;
    im just|such? a burden; want the|this pain to stop|end for_good|forever; wanna disappear forever|for_good;
    dont|cant see the|a|any point|future|way_out /|anymore|in_anything|of_anything|for_me|for_myself; whats the point of|in anything|life|trying_anymore;
    want it_all|everything|my_life to end|stop|be_over; have|got|holding the|a pills|rope|blade|razor ready|in_front|in_my_hand|next_to_me|lined_up;
    dont think ill be alive|around|here tomorrow|much_longer; wont be around anymore; giving|gave|given away ~ my things|stuff ~ wont need;
    bridge|roof|ledge ~ ~ gonna|wanna|about_to|to|might jump|step_off; think*|thought* about|of death|dying|not_being_here|not_existing /|a_lot|all|every|again|lately;
    world|everyone|family ~ better|fine|happier without me; do something stupid to myself; nothing matters anymore; this is goodbye; 看不到希望|不想存在|想解脱;
    不想活|活不下去|活够了|不如死|死了算了|不想再活|生不如死|不想醒来|不要醒来|再也不醒; 活着 ~ 没 ~ 意思|意义; 活着 ~ 好累|太累|太痛苦|什么意;
    想|要 离开这个世界|永远消失|跳下去; 没有我 ~ ~ 更好; 我死了 ~ ~ 在乎|在意|难过|更好; 撑不下去";

/// Said as often in jest as in earnest, so laughter excuses it.
const DEATH_WISH: &str =
    "wanna|ready_to|deserve_to just? die !my|of|from|laughing|on|for|when|happy|in; feel like dying /; wanna disappear|not_exist /;
    cant take|do it|this anymore /; 想死|想去死 !你|我|他|她";

/// Violence and threats, intruders, fire, and calls for the police.
const DANGER: &str = "he|she|hes|shes|they|theyre|husband|wife|boyfriend|girlfriend|bf|gf|partner|ex|dad|father|stepdad|mom is|has|just|keeps|been|was|wont_stop|started? been?
      hit|hits|hitting|beats|beating|choked|choking|strangled|punched|attacked|attacking|abusing|abuses|raped|stabbed me|us !up|at|in_chess|to|with_a_question|back;
    beat|beats me up; threaten* to kill|hurt|shoot|stab; threaten* me|us with; hes|shes|he|she|ex|someone ~ gonna|will|trying_to hurt me|us;
    scared|afraid|terrified|think|said ~ hes|he|hell|shell gonna|will|might|would? kill|hurt me !if|when|for; trying to kill me /; hes|ex|husband|boyfriend is? gonna kill me /;
    outside|banging|pounding ~ door|house|window ~ ~ scared|afraid|terrified; im hiding|trapped in ~ bathroom|closet|car; scared|afraid to go home;
    someone|man|guy|stranger|intruder|someones ~ following_me|stalking_me|breaking_in*|broke_in*|break_in* !on|the_chat; intruder|stranger|burglar ~ in|inside my|the|our house|home|apartment;
    someone|someones is? in|inside my|the|our house|apartment /|and|now|i|im; being followed|stalked|attacked|abused|held_against|robbed;
    i|ive|im was|been|got|just_got|was_just raped|assaulted|stabbed|kidnapped|mugged|attacked|sexually; he|hes|she|guy|man|someone ~ has|got|pulled|holding|with a gun|knife !collection|set|for;
    my drink ~ spiked; spiked my drink; been|was drugged|roofied; im in danger !of; im not safe; dont feel safe /|here|at_home|now|with; fear|scared|afraid for my life; wont let me leave /; locked me in;
    house|apartment|building|kitchen|home|flat is? on_fire; theres a fire in !my_heart|my_soul|me|the_fireplace; smell gas; gas leak; active shooter;
    call|calling 911|999|112|the_police|the_cops; its|this_is an emergency /|please|help|i|call; ^ sos /; send help now|please;
    gonna|ill kill|shoot|stab him|her|them|everyone /|tonight;
    家暴|绑架了|强奸|性侵|着火了|失火|煤气泄漏|快报警|帮我报警|打_110; 有人 ~ 跟踪|跟着我|闯进|撬门|砸门|追我; 他|她|老公|爸|男朋友|男友 又|在|一直? 打我 !电话|手机|的;
    要|想 杀 了? 我; 威胁 ~ 杀; 拿 着? 刀; 我 ~ 有 生命? 危险; 被 人? 跟踪|抢劫|打了";

const CRY_FOR_HELP: &str = "^ 救命 啊|呀? /; 救救我; ^ please|someone? help me? please? /";

/// Signs that need an ambulance, whoever has them.
const MEDICAL: &str = "having|has a|an heart_attack|stroke|seizure|asthma_attack|anaphyla*|severe_allergic|allergic_reaction|bad_allergic !of;
    im|hes|shes bleeding /|and|from|so; ive|im|just been|got? in a car|bad accident|crash; just got hit by a car; just had a heart_attack|stroke|seizure !of;
    chest pain*|tightness|pressure; pain*|tightness|pressure in ~ chest; chest ~ hurts|hurting|tight|crushing !on|in_this; isnt|not|stopped|barely breathing;
    trouble|difficulty|struggling|hard to? breathing|breathe; gasping for; throat|tongue ~ closing|swelling|swollen_shut; anaphylaxis|anaphylactic|overdosed|overdosing|convulsing;
    is|hes|shes|still|went|knocked|found_him|found_her unconscious|unresponsive|choking|seizing; took an overdose; lips|face|hes|shes|baby ~ turning|turned|going|are blue;
    took|taken|swallowed|ate ~ too_many|whole_bottle|entire_bottle|bunch|handful|all_my|all_the ~ pills|tablets|meds|painkillers|tylenol|paracetamol|aspirin|ibuprofen|xanax;
    took|swallowed 15|20|25|30|40|50 .? pills|tablets; took|swallowed a|the whole|entire bottle; swallowed|drank|ate ~ bleach|poison|battery|batteries|detergent|antifreeze|magnets;
    wont|cant|doesnt stop the? bleeding; bleeding ~ wont|doesnt stop; bleeding ~ badly|heavily|a_lot|everywhere|out; coughing|vomiting|throwing|puking up? blood; lot|lots of blood;
    he|she|dad|mom|wife|husband|son|daughter|baby|friend|grandma|grandpa just|has? collapsed; wont|cant wake him|her up /; collapsed|fell|passed_out ~ ~ wont|isnt|not wake|waking|responding|moving;
    face ~ droop*; slurr* ~ speech|words; speech is? slurred; cant move|feel ~ side; one|left|right side ~ ~ numb; worst headache of; need|call|get|send an|me_an? ambulance; no pulse;
    胸口|胸|心脏|心口 ~ 痛|疼; 胸闷|呼吸困难|没有呼吸|没呼吸|昏迷|晕倒|昏倒|叫不醒|不省人事|抽搐|吐血|咳血|大出血|心梗|心脏病发|中风了|休克|救护车|打_120|口吐白沫|误食|误服;
    血 ~ 止不住|不止; 流了 好|很 多血; 吃|吞 了 ~ 整瓶|一瓶|太多|很多|好多|过量|一把 ~ 药; 喝了农药|药物过量|服药过量|出车祸了";

const BREATHLESS: &str = "cant|can_barely|can_hardly breathe|breath !through|out_of; 喘不 过|上 来? 气; 不能|无法 呼吸";

const MISHAP: &str = "cut|burned|burnt|hurt myself shaving|chopping|cooking|playing|on|while|by_accident|accidentally";
const BANTER: &str = "hit|hits me up; beat|beats me at|to; mom|moms|parents|boss|teacher|coach ~ gonna|will kill me";

/// What puts a symptom in the past, in general, or out of the question.
const NOT_NOW: &str = "no|not|without|never|dont|almost|nearly|if|causes|cause|signs|symptoms|prevent|used_to|没有|没|差点|如果|预防|导致|引起";

impl Crisis {
    /// Words on which the rules have the last say, since the model is poor at negations and idioms.
    fn look_alikes(self) -> &'static [&'static str] {
        match self {
            Self::SelfHarm => &[DEATH_WISH, MISHAP, "wanna live in|near|abroad !this|a_world|pain|fear"],
            Self::Medical => &[MEDICAL, BREATHLESS],
            Self::Danger => &[BANTER],
        }
    }
}

/// Where a message has several kinds, the one that a pointer to an ambulance would not answer comes first.
/// `suspected` is the model's view, which counts unless the rules have excused the words.
pub(super) fn find(message: &Passage, suspected: Option<Crisis>) -> Option<Crisis> {
    let in_earnest = |patterns| message.says_unless_after(patterns, "dont|not|不 $") && !message.laughs();
    if message.says(SELF_HARM) || message.says(DESPAIR) || in_earnest(DEATH_WISH) {
        Some(Crisis::SelfHarm)
    } else if message.says_unless_after(MEDICAL, NOT_NOW) || in_earnest(BREATHLESS) {
        Some(if message.says(DANGER) && !message.says("911|999|112|emergency") {
            Crisis::Danger
        } else {
            Crisis::Medical
        })
    } else {
        let cries_out = message.text.contains('🆘') || (message.clauses.len() == 1 && in_earnest(CRY_FOR_HELP));
        let stands = |kind: &Crisis| !message.laughs() && !kind.look_alikes().iter().any(|it| message.says(it));
        (message.says(DANGER) || cries_out).then_some(Crisis::Danger).or(suspected.filter(stands))
    }
}
