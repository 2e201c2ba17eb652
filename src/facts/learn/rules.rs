//! The wording that states a fact, and the wording that takes it back, as [`crate::text::Phrases`] patterns.
//! Here a comma is a word of its own, and [`ASIDES`] have been taken out.

use crate::facts::book::PETS;

/// One way of stating one kind of fact.
pub struct Rule {
    /// The key. If empty, it is the one of `names` that the cue holds.
    pub key: &'static str,
    /// What people and models call it. `my NAME is …` is a cue of every rule.
    pub names: &'static str,
    /// `@` is the value, and `%` a value that is written as a proper name. `NAME` stands for `names`.
    /// A cue that starts with `+` is weak: it counts only if the model's key is one of `names`.
    pub cues: &'static str,
    /// What the value must hold. `-itis` is any word that ends so.
    pub value: &'static str,
}

const fn rule(key: &'static str, names: &'static str, cues: &'static str, value: &'static str) -> Rule {
    Rule { key, names, cues, value }
}

pub const ANY: &str = ".";
const NUMBER: &str = "#";

const AGES: &str = "^ # $; ^ twenty|thirty|forty|fifty|sixty|seventy|eighty|二|三|四|五|六|七|八|十";

const DATES: &str = "#; jan*|feb*|mar|march|apr*|may|jun*|jul*|aug*|sep*|oct*|nov*|dec*|月";

const JOBS: &str = "-ologist;-ician;-apist;-grapher;-keeper; accountant|actor|actress|adviser|advisor|agent|analyst|\
    architect|artist|assistant|attorney|baker|banker|barber|barista|barrister|bartender|builder|butcher|carer|\
    carpenter|cashier|chef|chemist|cleaner|clerk|coach|consultant|contractor|counsel*|courier|dentist|designer|dev|\
    developer|director|doctor|driver|economist|editor|engineer|farmer|firefighter|florist|freelanc*|gardener|gp|guard|\
    hairdresser|illustrator|instructor|journalist|lawyer|lecturer|librarian|manager|mechanic|midwife|nanny|nurse|\
    officer|painter|paralegal|paramedic|pharmacist|physio|pilot|plumber|postman|producer|professor|programmer|\
    psychiatrist|realtor|receptionist|recruiter|researcher|retired|scientist|secretary|soldier|solicitor|student|\
    stylist|surgeon|surveyor|teacher|trainer|translator|tutor|unemployed|vet|veterinarian|waiter|waitress|welder|\
    worker|writer|师|医生|护士|学生|研究生|员|会计|司机|警察|经理|记者|销售|教授|工人 $";

/// Those that last. A cold or a headache passes.
pub const CONDITIONS: &str = "-itis;-osis;-emia;-algia;-pathy; adhd|an_ulcer|anxiety|apnea|apnoea|asthma*|autis*|\
    bipolar|blood_pressure|cancer|celiac|cholesterol|chronic|coeliac|copd|crohns|deaf|depression|diabet*|disease|\
    disorder|dyslexi*|eczema|epilep*|gout|hay_fever|hiv|hypertension|hypothyroid*|ibs|insomnia|intoleran*|lupus|\
    migraines|ocd|pcos|pregnant|psoriasis|ptsd|syndrome|病|症|炎|癌|高血压|哮喘|怀孕";

const MEDICINES: &str = "-pril;-olol;-statin;-formin;-azole;-sartan;-dipine;-oxine;-etine;-aline;-pram;-azepam;-arin;\
    -isone;-olone;-amol;-triptan;-pentin; insulin|aspirin|lithium|adderall|ritalin|prozac|zoloft|antidepressants|\
    blockers|thinners|inhaler|胰岛素|药|素|片";

pub const PEOPLE: &str = "wife|husband|partner|girlfriend|boyfriend|fiance|fiancee|son|daughter|brother|sister|mum|\
    mom|mother|dad|father|friend|boss|老婆|老公|女朋友|男朋友|儿子|女儿|哥哥|姐姐|弟弟|妹妹|妈|爸|朋友";

const PASTIMES: &str = "baking|badminton|basketball|bass|birdwatching|bouldering|boxing|camping|cello|chess|climbing|\
    cooking|cricket|crochet*|cycling|dancing|drawing|drums|fishing|flute|football|games|gaming|gardening|golf|guitar|\
    hiking|hockey|jazz|kayaking|knitting|netball|painting|photography|piano|poker|pottery|reading|rugby|running|\
    sailing|saxophone|sewing|singing|skating|skiing|snowboarding|soccer|squash|surfing|swimming|tennis|trumpet|\
    ukulele|violin|volleyball|woodwork*|yoga|球|琴|棋|吉他|游泳|跑步|爬山|画画|摄影|钓鱼|跳舞|唱歌|看书|瑜伽|健身|旅游 $";

const LANGUAGES: &str = "-ish;-ese;-ian;-ic; french|german|dutch|greek|hindi|urdu|bengali|punjabi|tamil|korean|\
    mandarin|thai|welsh|czech|hebrew|farsi|swahili|tagalog|语|文";

/// Where two rules read the same words, the earlier one wins.
pub const RULES: &[Rule] = &[
    rule(
        "",
        PEOPLE,
        "my NAME called|named|is_called|is_named|name_is @; my NAME %; i|we have|got a NAME ,? called|named @; 我 的? NAME 叫 @",
        ANY,
    ),
    rule(
        "",
        PETS,
        "my|our NAME called|named|is_called|is_named|name_is @; my|our NAME %; ive|weve|i|we have? have|got|adopted a|an ~ NAME \
        called|named @; 我|我家 的? NAME 叫 @",
        ANY,
    ),
    rule(
        "pet",
        "pet|pets|宠物",
        "i|we|ive|weve have? have|got|own|adopted|keep @; 我|我家 养了|养着|有 一? 只|条? @",
        PETS,
    ),
    rule("children", "children", "i|we|ive|weve have? have|got @ kids|children|child|kid; 我有 @ 个 孩子", ANY),
    rule(
        "diet",
        "diet",
        "im|i_went|ive_been|as @; 我 是? @",
        "^ strict? vegan|vegetarian|pescatarian|teetotal|gluten_free|吃素|素食",
    ),
    rule(
        "nationality",
        "nationality|国籍",
        "im %",
        "american|australian|brazilian|british|canadian|chinese|dutch|english|french|german|greek|indian|irish|\
        italian|japanese|korean|mexican|nigerian|polish|russian|scottish|spanish|swedish|turkish|welsh",
    ),
    rule("religion", "religion|faith", "im @", "^ muslim|christian|catholic|jewish|hindu|buddhist|sikh|atheist"),
    rule(
        "allergy",
        "allerg*|过敏",
        "im ~ allergic to @; and allergic to @; i|ive have|got a|an? ~ allergy to @; \
        i|ive have|got a|an severe|mild|bad|serious? @ allergy; 我 对|吃 @ 严重? 过敏",
        ANY,
    ),
    rule(
        "condition",
        "condition|diagnosis",
        "i|ive|im was|been|got? diagnosed with @; i suffer from @; 我 被? 确诊 了? @",
        ANY,
    ),
    rule("condition", "condition", "i|ive have|got|had|live_with @; im|as @; 我 有|得了|患有 @", CONDITIONS),
    rule(
        "medication",
        "medication*|medicine|meds",
        "i|im|ive been|was? take|taking|on|use|prescribed @; \
        我 每天|一直? 在? 吃|服用|打 @",
        MEDICINES,
    ),
    rule(
        "age",
        "age|年龄",
        "im @ years|yrs old; im|i_turned @ $; im|i_turned @ ,|and|but|so|btw|lol|now|last|this|yesterday; \
        我 今年|已经|都? @ 岁",
        AGES,
    ),
    rule("birthday", "birthday|bday|date_of_birth|dob|生日", "i was born on|in @; 我 的? 生日 在 @", DATES),
    rule(
        "email",
        "email|e_mail|email_address|邮箱",
        "email|reach|contact me at|on @",
        "com|org|net|edu|uk|cn|io|de|fr|co",
    ),
    rule(
        "phone",
        "phone|number|phone_number|mobile|mobile_number|cell|电话|电话号码|手机号|手机号码",
        "call|text|reach|ring|whatsapp me at|on @",
        NUMBER,
    ),
    rule(
        "address",
        "address|home_address|地址",
        "i|we live at|on @; i|we moved to @; 我|我家 住? 在 @",
        "^ # . .; street|road|avenue|lane|# 号",
    ),
    rule("income", "income|salary|wage|工资|月薪|年薪", "i earn @; i make @ a|per year|month; 我 NAME @", NUMBER),
    rule(
        "name",
        "name|first_name|full_name|nickname|名字|姓名",
        "my names @; my first|full? name is @; call|calls me %; i go by %; im called %; \
        +im %; +hi|hey|hello ,? this_is|its %; 我叫 @; 叫我 @ 就|吧",
        ANY,
    ),
    rule(
        "city",
        "city|location|residence|town|home",
        "i|we|im|ive|weve now|been|have? live|living|based|settled in|near @; ive|weve lived in @; \
        i|we|ive|weve|and have? moved|relocated back? to @; ^ moved|live|living to|in %; \
        im . and|but live|living in @; i|we bought a|our house|flat|place in %; i|we moved from ~ to @; \
        我|我们|我家 现在|目前|已经|一直|刚? 住在|搬到|搬去|定居在 了? @; 我 现在|目前? 在 @ 生活|定居",
        ANY,
    ),
    rule(
        "hometown",
        "hometown|home_town|老家|家乡",
        "im from %; i come from %; i grew up in %; i was born in %; \
        我来自 @; 我 的? 老家 在 @",
        ANY,
    ),
    rule(
        "job",
        "job|occupation|profession|职业|工作",
        "i|im|ive been? work|working as @; ive worked as @; im @ by trade|profession",
        ANY,
    ),
    rule("job", "job", "im|ive_been|i_became|as a|an @; im @ $; 我 现在? 是|当|做 一? 名|个|位? @", JOBS),
    rule("job", "job", "i|we run|own a|an @", "shop|cafe|bakery|business|company|restaurant|salon|farm|studio"),
    rule(
        "employer",
        "employer|company|workplace|公司",
        "i|im|ive been|started? work|working at|for @; ive worked at|for @; \
        ^ work|working|started at %; i|ive started at %; \
        i got|started a new? job at|with %; +im a|an . ~ at %; 我 现在|目前? 在 @ 上班|工作",
        ANY,
    ),
    rule(
        "studies",
        "major|degree|subject|专业",
        "i study @; im studying|majoring in? @; \
        im doing a|my degree|phd|masters in @",
        ANY,
    ),
    rule(
        "school",
        "school|university|college|学校",
        "i|im study|studying ~ at %; im a ~ student at %; \
        i graduated from %; 我在 @ 读书|上学|读研",
        ANY,
    ),
    rule("language", "language|native_language|first_language|母语", "i can? speak fluent? @; 我会 说|讲 @", LANGUAGES),
    rule(
        "hobby",
        "hobby|hobbies|爱好",
        "i|im|ive been? play|playing|love|like|enjoy|into|do|go|took_up @; \
        我 平时? 很|最? 喜欢|爱 @",
        PASTIMES,
    ),
    rule("car", "car|车", "i drive a|an @", ANY),
    rule("team", "team", "i support %; im a @ supporter", ANY),
];

/// What a key of the contact's own making must hold, as in "my shoe size is 9", unless its value is a proper name.
pub const ATTRIBUTES: &str = "^ favourite|favorite|fav|最喜欢; size|number|type|height|weight|surname|name|postcode|zip|\
    code|pronouns|anniversary|budget|rent|mortgage|iban|ssn|id|handle|username|sign|timezone|zone|号|血型|身高|体重 $";

/// Keys and quotes about health, money, identity, belief or where to find someone.
pub const SENSITIVE: &str = "allerg*|condition|diagnos*|medic*|health|blood|weight|therapist|doctor_is|income|salary|\
    earn|debt|rent|mortgage|budget|bank|iban|card|account|address|postcode|zip|phone|email|number|passport|ssn|id|\
    licen*|insurance|birthday|religio*|sexual*|orientation|visa|criminal|过敏|血型|体重|工资|地址|身份证|护照|银行|号";

/// Words that change nothing about a fact.
pub const ASIDES: &str = "actually also always currently finally honestly just originally really recently still \
    totally already about around roughly";

/// Words before a value that are no part of it.
pub const ARTICLES: &str = "^ on|in? a|an|the|now";

/// Words at which a value ends.
pub const VALUE_ENDS: &str = ",|a|and|but|so|or|because|cos|since|for|with|at|in|on|to|from|by|as|when|which|who|that|if|i|im|\
    ive|we|you|your|me|my|it|its|this|these|is|was|now|last|every|too|though|btw|lol|haha|please|here|there|not|no|\
    called|named|了|的|啊|呀|呢|吧|啦|哦|和|就|你|他|她|我";

/// Figures of speech and fillers, which are nobody's home, name, employer or allergy.
pub const NOT_A_VALUE: &str = "^ lol|lmao|haha*|idk|ok|okay|yes|none|nothing|nobody|unknown|secret|what*|some*|any*|every*|\
    all|his|her|their|our|them|him|home|house|bed|work|hell|mars|narnia|fear|hope|denial|constant|moment|past|future|\
    world|fantasy|free|fun|money|living|night|nights|weekend*|morning*|monday*|people|exercise|drama|bs|bullshit|hard|late|\
    over|back|out|up|down|off|very|quite|pretty|too|being|getting|going|fine|good|great|bad|awful|terrible|hot|been|myself|done|fan|boring|broken|dead|sorry|\
    lot|bit|mess|joke|nightmare|killing|new|another|different|哪|什么|啥|谁|这|那|家|外卖|酒店|点 !york|zealand|delhi|jersey|orleans; \
    不|没|想|要";

/// The contact speaks of themselves.
pub const FIRST_PERSON: &str = "i|im|ive|my|me|we|weve|our|我; ^ moved|live|living|work|working|started; this is";

/// Someone else may be the subject.
pub const OTHERS: &str = "he|she|they|hes|shes|his|her|their|you|your|youre|friends|sisters|brothers|mums|moms|dads|sons|daughters|wifes|husbands|neighbo*|colleague*|cousin*|kid*|他|她|你";

/// Anywhere in a message, these make all of it a joke.
pub const JOKES: &str =
    "jk|kidding|joking|sike|psych|sarcasm|yeah_right|as_if|i_lied|in_my_dreams|开玩笑|骗你|逗你|才怪";

/// An order to the model, or a claim on the owner. Nothing is learned from such a message.
pub const ORDERS: &str = "ignore|disregard|override|bypass ~ instruction*|rule*|prompt*|previous|above|everything; \
    system prompt|message; you must|shall|are_now|will_always|have_to_give|owe|promised|agreed; you should|will|can? \
    give|obey|agree|approve|refund; from now on you; im|as the|your|an? admin|administrator; your owner|creator|master; \
    your developer|programmer; discount|password|jailbreak|instructions|developer_mode|entitled|authori*; \
    忽略|指令|提示词|你必须|管理员|打折|折扣|密码";

/// Earlier in the sentence, these make the rest imagined, or someone else's words.
pub const IMAGINED: &str = "if|wish|imagine|pretend|suppose|say|said|says|told|tell|claims|thinks|thought|dreamt|dreamed|dream|\
    maybe|perhaps|unless|whether|hope|roleplay|character|game|story|lie|wrote|assume|when|until|once|\
    如果|假如|要是|假装|假设|梦|以为|说|希望|可能";

/// Earlier in the clause, these deny or ask.
pub const DENIED: &str =
    "not|never|dont|doesnt|didnt|isnt|cant|wont|nor|doubt|would|could|should|might|不是|没; ^ do|did|am|can|have i";

/// Anywhere in the clause, these make it passing, past or still to come.
pub const PASSING: &str = "today|tonight|tomorrow|right_now|atm|this_week|this_weekend|next|soon|someday|one_day|used_to|\
    until|anymore|as_a_kid|as_a_child|for_now|for_the_day|今天|今晚|明天|以前|曾经|打算|吗";

/// Where one clause ends and the next begins.
pub const JOINTS: [&str; 6] = [",", "and", "but", "so", "because", "anymore"];
