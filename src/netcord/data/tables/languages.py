"""The words of headers in other languages. They are a hint, and the cells still decide."""

import re
import unicodedata

_TRANSLATIONS = {
    "winner": "sieger gewinner vainqueur gagnant gagnants ganador ganadora ganadores vincitore "
    "vincitori vincente winnaar winnaars vencedor vencedora vencedores vinnare vinder vinner "
    "voittaja zwycięzca vítěz víťaz győztes kazanan pobjednik pobednik câștigător guanyador "
    "pemenang победитель переможець 胜者 胜方 勝者 승자",
    "loser": "verlierer perdant perdants perdedor perdedora perdedores perdente perdenti verliezer "
    "verliezers förlorare taber taper häviäjä przegrany poražený vesztes kaybeden проигравший "
    "负者 负方 敗者 패자",
    "won": "gewonnen gagné ganados vinti vencidos",
    "lost": "verloren perdu perdidos persi",
    "home": "heim thuis hemma hjemme koti domicile casa mandante domácí gospodarz хозяева 甲方",
    "away": "gast auswärts uit borta ude vieras visiteur visitante ospite hosté gość гости 乙方",
    "challenger": "forderer herausforderer uitdager desafiante retador sfidante",
    "defender": "geforderter uitgedaagde desafiado retado sfidato",
    "opponent": "gegner adversaire adversaires rival rivals rivales oponente contrincante "
    "adversário avversario avversari tegenstander motståndare soupeř przeciwnik rakip соперник "
    "суперник 对手 対戦相手 相手 상대",
    "partner": "partenaire compañero compañera parceiro parceira compagno партнер 搭档 파트너",
    "player": "spieler spielerin joueur joueuse joueurs jugador jugadora jugadores giocatore "
    "giocatori jogador jogadores atleta speler spelers spelare spiller pelaaja zawodnik gracz hráč "
    "igrač játékos jucător oyuncu pemain игрок гравець 选手 球员 選手 선수",
    "team": "mannschaft paar équipe pareja equipo dupla squadra coppia drużyna tým takım команда "
    "пара 队伍 チーム ペア 팀",
    "name": "nom nombre nome naam namn navn nimi jméno имя 姓名 名前 이름",
    "score": "spiele jeux marcador juegos puntuación punteggio giochi placar gemy skóre skor счёт "
    "рахунок 比分 得分 スコア 점수 스코어",
    "result": "ergebnis résultat resultado risultato esito výsledek eredmény sonuç результат 结果 "
    "結果 결과",
    "set": "satz manche erä сет セット 세트",
    "sets": "sätze manches sety сеты",
    "points": "punkte puntos pontos punti punten poäng punkty очки",
    "date": "datum fecha data dato päivä tarih dátum tanggal дата 日期 日付 날짜 일자",
    "time": "uhrzeit heure hora horário tijd время 时间 시간",
    "duration": "dauer durée duración",
    "round": "runde ronda ronde jornada rodada giornata turno omgång kolo раунд 轮次",
    "group": "gruppe groupe poule grupo girone gruppo groep skupina grupa группа група",
    "tournament": "turnier tournoi torneo torneio toernooi turnaj turniej турнир 大会 대회",
    "note": "bemerkung remarque observaciones observação opmerking uwagi примечание 备注 비고",
    "venue": "platz ort terrain lieu pista cancha lugar quadra campo корт 场地 코트 장소",
    "surface": "belag superficie",
    "level": "catégorie",
    "gender": "genre",
    "odds": "cote",
    "closing": "clôture",
}


def unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


IN_ENGLISH = {
    unaccented(word): english for english, own in _TRANSLATIONS.items() for word in own.split()
}
